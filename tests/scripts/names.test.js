import assert from "node:assert/strict";
import { test } from "node:test";
import { fitsInside } from "../../gcnviz/ui/components/static/drawing/marks.js";

test("a name goes inside its node by its width, not by its length", () => {
  assert.deepEqual(["123", "김", "é", "😀"].map(fitsInside), [true, true, true, true]);
  assert.deepEqual(["1234", "김민준", "東京", "😀😀"].map(fitsInside), [false, false, false, false]);
});
