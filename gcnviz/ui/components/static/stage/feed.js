// The browser's end of feed.py: one request at a time, so commands and frames stay in order.
/** @import { Packet } from "../wire.js" */
import { clamp } from "../numbers.js";
import { unpack } from "../wire.js";

/** @typedef {Pick<Py.FrameRequest, "action" | "speed" | "seen">} Command */
/** @typedef {Packet<Py.Frame> & { bytes: Uint8Array | null }} Answer */
/**
 * @typedef {object} Listener
 * @property {(feed: Feed) => boolean} isOpen Whether it still wants this feed's frames.
 * @property {() => Pick<Py.FrameRequest, "node" | "drawings">} view
 * @property {(answer: Answer, isCurrent: boolean) => void} onFrame A frame is current unless an action is waiting.
 * @property {() => void} onLost
 */

const FRAME_MS = 1000 / 30;
const HIDDEN_FRAME_MS = 1000;

export class Feed {
  /** Those that wait to be sent. @type {Command[]} */
  commands = [];
  /** The latest epoch that has come while playing. @type {number | null} */
  seen = null;
  /** @type {{ last: number, epochsPerMs: number, origin: number } | null} */
  replay = null;
  isPulling = false;
  /** Ends the rest between two requests. */
  wake = () => {};

  /** @param {string} token @param {Listener} listener @param {number | null} position As in `seek`. */
  constructor(token, listener, position) {
    this.token = token;
    this.listener = listener;
    this.position = position;
  }

  /** @param {Command} command */
  command(command) {
    if (command.action) this.replay = null;
    if (command.action && command.action !== "pause") this.position = null;
    this.commands.push(command);
    this.pull();
  }

  /** Show the frame at a position of the slider, or with null follow the run again. @param {number | null} position */
  seek(position) {
    this.position = position;
    this.replay = null;
    this.refresh();
  }

  /** Walk through the history from the slider to `last`, the whole of it in 2 to 10 seconds. @param {number} last */
  startReplay(last) {
    const epochsPerMs = last / clamp(last * FRAME_MS, 2000, 10_000);
    this.replay = { last, epochsPerMs, origin: performance.now() - (this.position ?? 0) / epochsPerMs };
    this.refresh();
  }

  advanceReplay() {
    if (!this.replay) return;
    const { last, epochsPerMs, origin } = this.replay;
    this.position = Math.floor((performance.now() - origin) * epochsPerMs);
    if (this.position >= last) this.position = this.replay = null;
  }

  refresh() {
    if (!this.commands.length) this.commands.push({});
    this.pull();
  }

  /** Ask for frames for as long as a command waits, the run plays, or its history is replayed. */
  async pull() {
    this.wake();
    if (this.isPulling) return;
    this.isPulling = true;
    try {
      let isPlaying = false;
      while (this.listener.isOpen(this) && (isPlaying || this.replay || this.commands.length)) {
        this.advanceReplay();
        const started = performance.now();
        const answer = await this.ask(this.commands.shift() ?? { seen: this.seen });
        if (!this.listener.isOpen(this)) break;
        const { status, scene } = answer.message;
        isPlaying = Boolean(status?.playing);
        if (status?.playing && scene) this.seen = this.position === null ? scene.epoch : status.last;
        this.listener.onFrame(answer, !this.commands.some(({ action }) => action));
        const remaining = (status?.rest || FRAME_MS) - (performance.now() - started);
        const isFollowing = (isPlaying || this.replay) && !this.commands.length;
        if (isFollowing) await this.rest(document.hidden ? HIDDEN_FRAME_MS : remaining);
      }
    } catch {
      this.commands = [];
      this.replay = null;
      if (this.listener.isOpen(this)) this.listener.onLost();
    } finally {
      this.isPulling = false;
    }
  }

  /**
   * Wait as long as the server asks, but no longer than until the next command.
   * @param {number} milliseconds @returns {Promise<void>}
   */
  rest(milliseconds) {
    return new Promise((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, milliseconds);
    });
  }

  /** @param {Command} command @returns {Promise<Answer>} */
  async ask(command) {
    /** @type {Py.FrameRequest} */
    const request = { ...command, ...this.listener.view(), position: this.position };
    const address = new URL(`_gcnviz/frames/${this.token}`, location.href);
    const response = await fetch(address, { method: "POST", body: JSON.stringify(request) });
    if (!response.ok) throw new Error(`The frame was refused with ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    return { ...unpack(bytes), bytes };
  }
}
