import assert from "node:assert/strict";
import { test } from "node:test";
import { inkOn, nodeColours, rgb, scaleColours } from "../../gcnviz/ui/components/static/drawing/colours.js";
import { byClass, byValue, THEME } from "./examples.js";

const [RED, BLUE, GREY, WHITE] = [[200, 0, 0], [0, 0, 200], THEME.neutral, THEME.paper];
const coloursOf = (paint) => [...nodeColours(paint, THEME)];

test("a hexadecimal colour is read in either case", () => {
  assert.deepEqual(rgb("#2C7bd0"), [44, 123, 208]);
});

test("ink is dark on yellow and white on blue", () => {
  assert.equal(inkOn([255, 255, 0]), "#14181f");
  assert.equal(inkOn([0, 0, 255]), "#ffffff");
});

test("a node has the colour of its class, and is grey without one", () => {
  assert.deepEqual(coloursOf(byClass([1, 0, -1])), [...BLUE, ...RED, ...GREY]);
});

test("a class is grey at chance, and half coloured a quarter of the way to certainty", () => {
  const paint = byClass([0, 0, 0], { confidence: Float32Array.of(0.5, 0.625, 1) });
  assert.deepEqual(coloursOf(paint), [...GREY, 150, 50, 50, ...RED]);
});

test("a value is grey at the centre, full from the limit on, and hollow if it is NaN", () => {
  const paint = byValue([10, 8, 12, 99, NaN], { centre: 10, limit: 2 });
  assert.deepEqual(coloursOf(paint), [...GREY, ...BLUE, ...RED, ...RED, ...WHITE]);
});

test("half the limit gives 0.5 ** 0.65, or 64%, of the colour", () => {
  assert.deepEqual(coloursOf(byValue([0.5])), [164, 36, 36]);
});

test("a scale runs through grey, or starts there if it is one-sided", () => {
  const [blue, grey, red] = ["rgba(0,0,200,1)", "rgba(100,100,100,1)", "rgba(200,0,0,1)"];
  assert.deepEqual(scaleColours(byValue([]), THEME, 2), [blue, grey, red]);
  assert.deepEqual(scaleColours(byValue([], { is_one_sided: true }), THEME, 1), [grey, red]);
});
