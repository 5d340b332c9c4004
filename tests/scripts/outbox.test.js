import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../gcnviz/ui/components/static/stage/outbox.js";

function outbox() {
  const sent = [];
  return { sent, box: new Outbox((event) => sent.push(event)) };
}

const picked = ({ picks }) => picks.map(([, names]) => names);

test("a stroke is sent again until the page has answered it", () => {
  const { sent, box } = outbox();
  box.pick(["a"]);
  box.pick(["b"]);
  box.acknowledge(sent[0].at);
  box.pick(["c"]);
  assert.deepEqual(sent.map(picked), [[["a"]], [["a"], ["b"]], [["b"], ["c"]]]);
});

test("a slider that comes to rest does not wipe a selection that is on its way", () => {
  const { sent, box } = outbox();
  box.select(["a"]);
  box.send();
  box.acknowledge(sent[1].at);
  box.send();
  assert.deepEqual(
    sent.map(({ selection }) => selection),
    [["a"], ["a"], null],
  );
});

test("after a reload, a stroke counts as later than any that was answered before", () => {
  const { sent, box } = outbox();
  const answered = Date.now() + 60_000;
  box.acknowledge(answered);
  box.pick(["a"]);
  assert.ok(sent[0].picks[0][0] > answered);
});
