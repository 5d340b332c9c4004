import assert from "node:assert/strict";
import { test } from "node:test";
import { keyOf } from "../../gcnviz/ui/components/static/keys.js";

test("a key goes by its letter, or under a Korean input method by its place", () => {
  const pressed = [
    ["P", "KeyR"],
    ["ㅔ", "KeyP"],
    ["Process", "KeyN"],
    ["Process", "Space"],
    ["PageDown", "PageDown"],
    [";", "KeyP"],
  ];
  assert.deepEqual(
    pressed.map(([key, code]) => keyOf({ key, code })),
    ["p", "p", "n", " ", "PageDown", ";"],
  );
});
