import assert from "node:assert/strict";
import { test } from "node:test";
import { Feed } from "../../gcnviz/ui/components/static/stage/feed.js";
import { blocksOf } from "../../gcnviz/ui/components/static/wire.js";

globalThis.location = { href: "http://localhost/train" };
globalThis.document = { hidden: false };

/** Resolves once every promise that can settle has done so. */
const settled = () => new Promise(setImmediate);

function packed(message) {
  const header = new TextEncoder().encode(JSON.stringify({ message, drawings: {} }));
  const bytes = new Uint8Array(4 + header.length);
  new DataView(bytes.buffer).setUint32(0, header.length, true);
  bytes.set(header, 4);
  return bytes;
}

/** A feed that never rests, and a server that answers only when the test says so. */
function connected() {
  const stage = {
    open: true,
    shown: [],
    losses: 0,
    isOpen: () => stage.open,
    view: () => ({ selected: ["a"], drawings: ["known"] }),
    onFrame: ({ message }, isCurrent) => stage.shown.push({ epoch: message.scene.epoch, isCurrent }),
    onLost: () => stage.losses++,
  };
  const requests = [];
  let respond;
  globalThis.fetch = (_, { body }) => {
    requests.push(JSON.parse(body));
    return new Promise((resolve) => {
      respond = resolve;
    });
  };
  const answer = (epoch, { playing = false } = {}) => {
    respond({
      ok: true,
      arrayBuffer: async () => packed({ scene: { epoch }, status: { playing, cursor: epoch } }).buffer,
    });
    return settled();
  };
  const refuse = () => {
    respond({ ok: false, status: 404 });
    return settled();
  };
  const feed = new Feed("token", stage);
  feed.rest = async () => {};
  return { feed, stage, requests, answer, refuse };
}

const each = (records, field) => records.map((record) => record[field]);

test("a request has the command and what the stage holds", () => {
  const { feed, requests } = connected();
  feed.command({ speed: "10" });
  assert.deepEqual(requests, [{ speed: "10", selected: ["a"], drawings: ["known"] }]);
});

test("commands go one at a time and in order, and only the last one's frame is current", async () => {
  const { feed, stage, requests, answer } = connected();
  for (const action of ["step", "reset", "pause"]) feed.command({ action });
  assert.equal(requests.length, 1);
  for (const epoch of [1, 0, 0]) await answer(epoch);
  assert.deepEqual(each(requests, "action"), ["step", "reset", "pause"]);
  assert.deepEqual(each(stage.shown, "isCurrent"), [false, false, true]);
});

test("a dragged slider skips the positions that it passed during a request", async () => {
  const { feed, requests, answer } = connected();
  for (const position of [1, 2, 3, 4]) feed.seek(position);
  await answer(1);
  await answer(4);
  assert.deepEqual(each(requests, "position"), [1, 4]);
});

test("a position is sent once, so that Play can move on from it", async () => {
  const { feed, requests, answer } = connected();
  feed.seek(5);
  feed.command({ action: "play" });
  await answer(5);
  await answer(6, { playing: true });
  assert.deepEqual(each(requests, "position"), [5, undefined, undefined]);
});

test("a playing run is followed until it stops, and each request says what has been seen", async () => {
  const { feed, requests, answer } = connected();
  feed.command({ action: "play" });
  await answer(2, { playing: true });
  await answer(6, { playing: true });
  await answer(9);
  assert.deepEqual(each(requests, "seen"), [undefined, 2, 6]);
});

test("a refusal drops the waiting commands, and the next one tries again", async () => {
  const { feed, stage, requests, refuse } = connected();
  feed.command({ action: "step" });
  feed.command({ action: "reset" });
  await refuse();
  assert.equal(stage.losses, 1);
  feed.command({ action: "play" });
  assert.deepEqual(each(requests, "action"), ["step", "play"]);
});

test("a frame that comes after its stage has gone is dropped", async () => {
  const { feed, stage, requests, answer } = connected();
  feed.command({ action: "play" });
  stage.open = false;
  await answer(1, { playing: true });
  assert.deepEqual([stage.shown.length, requests.length], [0, 1]);
});

test("a stream gives its blocks whole, however the network has cut them", async () => {
  const sent = [2, 0, 0, 0, 7, 8, 1, 0, 0, 0, 9];
  for (const size of [1, 5, 11]) {
    const parts = [];
    for (let at = 0; at < sent.length; at += size) parts.push(Uint8Array.from(sent.slice(at, at + size)));
    const stream = new ReadableStream({ pull: (to) => (parts.length ? to.enqueue(parts.shift()) : to.close()) });
    const blocks = [];
    for await (const block of blocksOf(stream)) blocks.push([...block]);
    assert.deepEqual(blocks, [[7, 8], [9]]);
  }
});
