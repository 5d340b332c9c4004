import assert from "node:assert/strict";
import { test } from "node:test";
import { matches, Selection } from "../../gcnviz/ui/components/static/stage/selection.js";

const names = ["Ann", "ann", "Anna", "Bo", "Li, Bo"];

test("a selection is found by name in each drawing, which may lack some of it", () => {
  const selection = new Selection(["c", "a"]);
  assert.deepEqual(selection.within({ names: ["a", "b", "c"] }), { nodes: [0, 2], mask: Uint8Array.of(1, 0, 1) });
  assert.deepEqual(selection.within({ names: ["b", "c"] }).nodes, [1]);
});

test("a screen reader is told one node's name, or how many there are", () => {
  const spoken = (...selected) => new Selection(selected).spoken({ names });
  assert.equal(spoken(), "");
  assert.equal(spoken("Bo"), "; selected: Bo");
  assert.equal(spoken("Bo", "Ann", "nobody"), "; selected: 2 nodes");
});

test("an exact name finds that node alone, even if it has a comma", () => {
  assert.deepEqual(matches(names, " Ann "), ["Ann"]);
  assert.deepEqual(matches(names, "Li, Bo"), ["Li, Bo"]);
});

test("names between commas are found in any case, in the order given", () => {
  assert.deepEqual(matches(names, "bo, ANNA"), ["Bo", "Anna"]);
});

test("other text finds the names that contain it, and a blank finds none", () => {
  assert.deepEqual(matches(names, "nn"), ["Ann", "ann", "Anna"]);
  assert.deepEqual(matches(names, "  "), []);
});
