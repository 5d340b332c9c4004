import assert from "node:assert/strict";
import { test } from "node:test";
import { legendEntries, namesUnder } from "../../gcnviz/ui/components/static/drawing/legend.js";
import { describe } from "../../gcnviz/ui/components/static/stage/words.js";
import { byClass, byValue, THEME } from "./examples.js";

const picture = (paint, fields, negative_colour = "") => ({
  panel: { paint, rings: null, crosses: null, lines: [], show_edges: true, shows_groups: false, ...fields },
  drawing: { negative_colour, names: ["x", "y", "z"] },
});
const namesIn = (...pictures) => legendEntries(pictures, THEME).map(({ name }) => name);

test("a class is listed once, however many pictures show it", () => {
  assert.deepEqual(legendEntries([picture(byClass([0, 1])), picture(byClass([1, -1]))], THEME), [
    { name: "a", colour: "#c80000", shape: "swatch", hasNodes: true },
    { name: "b", colour: "#0000c8", shape: "swatch", hasNodes: true },
    { name: "no class", colour: "rgba(100,100,100,1)", shape: "swatch", hasNodes: true },
  ]);
});

test("classes after the fourteenth are only counted", () => {
  const paint = byClass([], { names: [..."abcdefghijklmnopq"] });
  assert.deepEqual(namesIn(picture(paint)), [..."abcdefghijklmn", "and 3 more"]);
});

test("clusters and values have no keys, but hollow nodes have one", () => {
  assert.deepEqual(namesIn(picture(byClass([0, 1]), { shows_groups: true }), picture(byValue([1]))), []);
  assert.deepEqual(namesIn(picture(byValue([NaN], { hollow: "out of reach" }))), ["out of reach"]);
});

test("marks follow the classes of all pictures, and one without a label is left out", () => {
  const marks = { rings: { label: "known" }, crosses: { label: "wrong" }, lines: [{ label: "cut" }, { label: "" }] };
  assert.deepEqual(namesIn(picture(byValue([]), marks), picture(byClass([0]))), ["a", "b", "known", "wrong", "cut"]);
});

test("negative edges are explained only where edges are shown", () => {
  assert.deepEqual(namesIn(picture(byValue([]), {}, "#0000c8")), ["negative edge, not in A"]);
  assert.deepEqual(namesIn(picture(byValue([]), { show_edges: false }, "#0000c8")), []);
});

test("a tooltip gives a class with its confidence, a value, or none", () => {
  assert.equal(describe(byClass([1], { confidence: Float32Array.of(0.75) }), 0), "b (75%)");
  assert.equal(describe(byClass([-1]), 0), "none");
  assert.equal(describe(byValue([-0.25]), 0), "−0.25");
  assert.equal(describe(byValue([NaN]), 0), "none");
});

test("a key selects its nodes in the last picture that has it", () => {
  const predicted = picture(byClass([0, 0, 1]), { crosses: { label: "wrong", nodes: Int32Array.of(1) } });
  const pictures = [predicted, picture(byClass([0, 1, -1]))];
  const selected = ["a", "b", "no class", "wrong"].map((key) => namesUnder(key, pictures));
  assert.deepEqual(selected, [["x"], ["y"], ["z"], ["y"]]);
});
