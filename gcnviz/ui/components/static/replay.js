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
  cursor = 0;

  /** @type {Feed["ask"]} */
  async ask({ position, action }) {
    const last = epochs[epochs.length - 1];
    this.cursor = position ?? this.cursor;
    if (action === "step") this.cursor = epochs.find((epoch) => epoch > this.cursor) ?? last;
    const { cursor } = this;
    const at = epochs.findLastIndex((epoch) => epoch <= cursor);
    const status = {
      playing: false,
      cursor,
      last,
      rest: 0,
      streams: false,
      can_train: false,
      can_play: false,
      can_reset: false,
      speed: "",
      problem: "",
      script: null,
    };
    const message = { status, scene: frames[at].message, position: null };
    return { message, drawings: frames[0].drawings, bytes: null };
  }
}

const view = new View(inTemplate("main"), StoredFeed);
view.receive({
  message: {
    feed: "stored",
    transport: { speeds: [], can_search: true, is_about_node: false, reports_rest: false },
    selection: [],
    answers: 0,
    pointer: "select",
    layout: 0,
    scene: null,
    height: null,
    stamp: null,
    dial: null,
    hides_controls: false,
  },
  drawings: {},
});
view.transport?.replay.classList.add("primary");
