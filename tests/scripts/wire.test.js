import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { unpack } from "../../gcnviz/ui/components/static/wire.js";

// The Makefile puts the project's own Python first on PATH.
const packed = new Uint8Array(execFileSync("python", ["-m", "tests.scripts.packed"]));
const { message, drawings } = unpack(packed);
const { panels } = message.scene;

test("None arrives as null, a tuple as an array, and text whole", () => {
  assert.equal(message.status, null);
  assert.equal(message.scene.epoch, 7);
  assert.deepEqual(panels[0].axes, ["u", "v"]);
  assert.deepEqual(drawings.path.names, ["a", "λ", "c"]);
});

test("arrays arrive flat, row by row, in the types that are declared", () => {
  assert.deepEqual(drawings.path.points, Float32Array.of(0, 0, 0.5, -1, 1, 0));
  assert.deepEqual(drawings.path.edges, Int32Array.of(0, 1, 1, 2));
  assert.deepEqual(drawings.path.pictures, Uint8Array.of(0, 128, 255));
});

test("NaN survives, and what is too large for 32 bits is infinite", () => {
  assert.deepEqual([...panels[0].paint.values], [-0.25, NaN, Infinity]);
});

test("a drawing is sent as its key, and in full only if the browser lacks it", () => {
  assert.deepEqual(
    panels.map(({ drawing }) => drawing),
    ["path", "path", "known"],
  );
  assert.deepEqual(Object.keys(drawings), ["path"]);
});

test("arrays are not copied", () => {
  assert.equal(drawings.path.points.buffer, packed.buffer);
});

test("a message may start anywhere in a larger buffer", () => {
  for (const offset of [1, 4]) {
    const larger = new Uint8Array(offset + packed.length);
    larger.set(packed, offset);
    assert.deepEqual(unpack(larger.subarray(offset)).drawings.path.edges, Int32Array.of(0, 1, 1, 2));
  }
});
