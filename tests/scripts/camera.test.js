import assert from "node:assert/strict";
import { test } from "node:test";
import { Camera } from "../../gcnviz/ui/components/static/stage/camera.js";

const BOX = { left: 0, top: 0, width: 220, height: 120 };
const SQUARE = [0, 0, 2, 2];
const frameOf = (points, { camera = new Camera() } = {}) =>
  camera.frame(Float32Array.from(points), BOX, { x: 10, y: 10 });

test("points are centred, at the one scale that fits both ways, with y up", () => {
  assert.deepEqual(frameOf(SQUARE), { scale: 50, x: 60, y: 110 });
});

test("a point that has no place takes no room", () => {
  assert.deepEqual(frameOf([...SQUARE, NaN, NaN]), frameOf(SQUARE));
});

test("a lone point is in the middle", () => {
  assert.deepEqual(frameOf([0, 0]), { scale: 60, x: 110, y: 60 });
});

test("what is under the pointer stays there during a zoom", () => {
  const camera = new Camera();
  camera.zoomAt(0.25, 0, 2);
  // The pixel 165 showed x = (165 − 60) / 50 = 2.1, and −45 + 100 × 2.1 is 165 again.
  assert.deepEqual(frameOf(SQUARE, { camera }), { scale: 100, x: -45, y: 160 });
});

test("zoom stops at 400, and zooming all the way out centres the picture", () => {
  const camera = new Camera();
  camera.zoomAt(0.25, 0.25, 1000);
  assert.equal(camera.zoom, 400);
  camera.zoomAt(-0.5, 0, 1e-6);
  assert.deepEqual([camera.zoom, camera.panX, camera.panY], [1, 0, 0]);
});

test("each role keeps a camera of its own", () => {
  Camera.for("graph").zoomAt(0, 0, 3);
  assert.deepEqual([Camera.for("graph").zoom, Camera.for("embedding").zoom], [3, 1]);
});
