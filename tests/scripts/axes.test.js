import assert from "node:assert/strict";
import { test } from "node:test";
import { plotArea, ticks } from "../../gcnviz/ui/components/static/drawing/axes.js";
import { Scale } from "../../gcnviz/ui/components/static/stage/scale.js";

const axis = (fields) => ({ title: "", limits: null, scale: "linear", labels: null, ...fields });

test("ticks step by 1, 2 or 5 times a power of ten", () => {
  assert.deepEqual(ticks({ low: 0, high: 100 }, 5), [0, 20, 40, 60, 80, 100]);
  assert.deepEqual(ticks({ low: -7, high: 12 }, 4), [-5, 0, 5, 10]);
  assert.deepEqual(ticks({ low: 0, high: 21 }, 3), [0, 10, 20]);
});

test("the last tick is not lost to rounding, though 0.6 / 0.2 is below 3", () => {
  assert.equal(ticks({ low: 0, high: 0.6 }, 4).length, 4);
});

test("a whole axis has no fractions, and a named one a tick for each name", () => {
  assert.deepEqual(ticks({ low: 0, high: 2, isWhole: true }, 10), [0, 1, 2]);
  assert.deepEqual(ticks({ low: 0, high: 5, isNamed: true }, 2), [0, 1, 2, 3, 4, 5]);
});

test("an axis of no length has no ticks", () => {
  assert.deepEqual(ticks({ low: 1, high: 1 }, 5), []);
  assert.deepEqual(ticks({ low: NaN, high: NaN }, 5), []);
});

test("a plot area is never empty", () => {
  const margin = { left: 40, right: 10, top: 5, bottom: 30 };
  assert.deepEqual(plotArea({ width: 150, height: 20 }, margin), { left: 40, top: 5, width: 100, height: 1 });
});

test("an axis without limits takes in zero and the finite data, with 5% to spare", () => {
  const { low, high } = new Scale(axis(), [Float32Array.of(10, NaN), Float32Array.of(20, Infinity)], 0, 100);
  assert.deepEqual([low, high], [0, 21]);
});

test("pixels and values convert both ways, also on an axis that runs up", () => {
  const up = new Scale(axis({ limits: [0, 4] }), [], 200, -100);
  assert.equal(up.pixel(1), 175);
  assert.equal(up.valueAt(150), 2);
});

test("a logarithmic axis spans whole powers of ten, and leaves out zero", () => {
  const scale = new Scale(axis({ scale: "log" }), [Float32Array.of(0, 0.02, 30)], 0, 400);
  assert.deepEqual([scale.low, scale.high], [-2, 2]);
  assert.equal(scale.pixel(10), 300);
  assert.equal(scale.format(2), "100");
});

test("ticks are written as shares, or as their labels", () => {
  assert.equal(new Scale(axis({ scale: "share" }), [], 0, 1).format(0.25), "25%");
  assert.deepEqual([1, 2].map(new Scale(axis({ labels: ["in", "out"] }), [], 0, 1).format), ["out", ""]);
});
