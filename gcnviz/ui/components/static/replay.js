// The stage in a saved page: the frames are in the page itself, and there is no server.
/** @import { Packet } from "./wire.js" */
import { Feed } from "./stage/feed.js";
import { View } from "./stage.js";
import { unpack } from "./wire.js";

/** @param {string} selector */
const inTemplate = (selector) => /** @type {Element} */ (document.querySelector(selector));
/** @param {string} base64 */
const decode = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** @type {Packet<Py.Scene>[]} */
const frames = JSON.parse(inTemplate("#frames").textContent).map(decode).map(unpack);
const epochs = frames.map(({ message }) => message.epoch);

class StoredFeed extends Feed {
  /** @type {Feed["ask"]} */
  async ask() {
    const at = epochs.findLastIndex((epoch) => epoch <= (this.position ?? Infinity));
    const last = epochs[epochs.length - 1];
    const next = epochs[at + 1] ?? null;
    const status = { playing: false, last, next, rest: 0, can_train: false, speed: "", failure: "" };
    const message = { status, scene: frames[at].message, position: null };
    return { message, drawings: frames[0].drawings, bytes: null };
  }
}

const view = new View(inTemplate("main"), StoredFeed);
view.receive({
  message: {
    feed: "stored",
    transport: { speeds: [], cursor: 0, can_search: true, is_about_node: false },
    selection: [],
    answers: 0,
    pointer: "select",
    layout: 0,
    scene: null,
    height: null,
    stamp: null,
    dial: null,
  },
  drawings: {},
});
view.transport?.replay.classList.add("primary");
