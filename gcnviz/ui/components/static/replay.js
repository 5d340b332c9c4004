// The stage in a saved page: the frames are in the page itself, and there is no server.

import { Feed } from "./stage/feed.js";
import { View } from "./stage.js";
import { unpack } from "./wire.js";

const frames = JSON.parse(document.getElementById("frames").textContent).map((letters) =>
  unpack(Uint8Array.from(atob(letters), (letter) => letter.charCodeAt(0))),
);
const epochs = frames.map(({ message }) => message.epoch);

class StoredFeed extends Feed {
  async ask() {
    const at = epochs.findLastIndex((epoch) => epoch <= (this.position ?? Infinity));
    const status = { playing: false, last: epochs.at(-1), next: epochs[at + 1], can_train: false };
    return { message: { status, scene: frames[at].message }, drawings: frames[0].drawings };
  }
}

class Replay extends View {
  connect(token, position) {
    return new StoredFeed(token, this, position);
  }

  send() {}
}

const view = new Replay(document.querySelector("main"));
const message = { feed: "stored", transport: { speeds: [], cursor: 0, can_search: true }, selection: [], pointer: "select" };
view.receive({ message });
view.transport.replay.classList.add("primary");
