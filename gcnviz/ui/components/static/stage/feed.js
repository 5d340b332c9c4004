// The browser's end of feed.py: one request at a time, so commands and frames stay in order.
/** @import { Packet } from "../wire.js" */
import { clamp } from "../numbers.js";
import { blocksOf, unpack } from "../wire.js";

/** @typedef {Pick<Py.FrameRequest, "action" | "speed" | "position" | "threshold" | "seen" | "is_idle">} Command */
/** @typedef {Packet<Py.Frame> & { bytes: Uint8Array | null }} Answer */
/**
 * @typedef {object} Listener
 * @property {(feed: Feed) => boolean} isOpen Whether it still wants this feed's frames.
 * @property {() => Pick<Py.FrameRequest, "selected" | "drawings">} view
 * @property {(answer: Answer, isCurrent: boolean) => void} onFrame It is current unless a change is waiting.
 * @property {() => void} onLost
 */

const FRAME_MS = 1000 / 30;
const HIDDEN_FRAME_MS = 1000;
const IDLE_MS = 400;

export class Feed {
  /** Those that wait to be sent. @type {Command[]} */
  commands = [];
  /** The latest epoch that has come while playing. @type {number | null} */
  seen = null;
  /** @type {{ last: number, epochsPerMs: number, origin: number } | null} */
  replay = null;
  /** While a script may go on and nothing moves, the epoch that is shown. @type {number | null} */
  idleAt = null;
  isPulling = false;
  isMoving = false;
  streams = false;
  /** Ends the rest between two requests. */
  wake = () => {};

  /** @param {string} token @param {Listener} listener */
  constructor(token, listener) {
    this.token = token;
    this.listener = listener;
  }

  /** @param {Command} command */
  command(command) {
    if (command.action) this.replay = null;
    this.commands.push(command);
    this.pull();
  }

  /** Move the slider, which skips a position that is still waiting to be sent. @param {number} position */
  seek(position) {
    this.replay = null;
    if (this.commands.at(-1)?.position !== undefined) this.commands.pop();
    this.command({ position });
  }

  /** Likewise for the threshold between two classes. @param {number} threshold */
  setThreshold(threshold) {
    if (this.commands.at(-1)?.threshold !== undefined) this.commands.pop();
    this.command({ threshold });
  }

  /**
   * Walk through the history up to `last`, the whole of it in 2 to 10 seconds.
   * @param {number} first @param {number} last
   */
  startReplay(first, last) {
    const epochsPerMs = last / clamp(last * FRAME_MS, 2000, 10_000);
    this.replay = { last, epochsPerMs, origin: performance.now() - first / epochsPerMs };
    this.pull();
  }

  /** What to ask when no command waits. @returns {Command} */
  onward() {
    if (!this.replay) return { seen: this.idleAt ?? this.seen, is_idle: this.idleAt !== null };
    const { last, epochsPerMs, origin } = this.replay;
    const position = Math.min(Math.floor((performance.now() - origin) * epochsPerMs), last);
    if (position === last) this.replay = null;
    return { position };
  }

  refresh() {
    if (!this.commands.length) this.commands.push({});
    this.pull();
  }

  /** Ask for frames for as long as a command waits, the run plays, a map settles, a history is replayed or a script lives. */
  async pull() {
    this.wake();
    if (this.isPulling) return;
    this.isPulling = true;
    try {
      this.isMoving = this.streams = false;
      while (
        this.listener.isOpen(this) &&
        (this.isMoving || this.replay || this.commands.length || this.idleAt !== null)
      ) {
        if (this.streams && !(this.commands.length || this.replay || document.hidden)) await this.takeStream();
        else await this.takeOne();
      }
    } catch {
      this.commands = [];
      this.replay = this.idleAt = null;
      if (this.listener.isOpen(this)) this.listener.onLost();
    } finally {
      this.isPulling = false;
    }
  }

  async takeOne() {
    const started = performance.now();
    const answer = await this.ask(this.commands.shift() ?? this.onward());
    if (!this.listener.isOpen(this)) return;
    this.take(answer);
    if (this.commands.length) return;
    const remaining = (answer.message.status?.rest || FRAME_MS) - (performance.now() - started);
    if (this.isMoving || this.replay) await this.rest(document.hidden ? HIDDEN_FRAME_MS : remaining);
    else if (this.idleAt !== null) await this.rest(IDLE_MS);
  }

  /** A crowded server sends several frames in one answer, as they fall due. A command cuts it off. */
  async takeStream() {
    const cut = new AbortController();
    this.wake = () => cut.abort();
    try {
      const { body } = await this.post(this.onward(), "?stream", cut.signal);
      for await (const bytes of blocksOf(/** @type {ReadableStream<Uint8Array>} */ (body))) {
        if (!this.listener.isOpen(this)) cut.abort();
        else this.take({ ...unpack(bytes), bytes });
      }
    } catch (error) {
      if (!cut.signal.aborted) throw error;
    }
  }

  /** @param {Answer} answer */
  take(answer) {
    const { status, scene } = answer.message;
    this.isMoving = Boolean(status?.playing || scene?.is_settling);
    this.streams = Boolean(status?.streams);
    if (status?.playing && scene) this.seen = status.cursor;
    this.idleAt = status?.script && !this.isMoving ? status.cursor : null;
    this.listener.onFrame(answer, !this.commands.some((waiting) => Object.keys(waiting).length));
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
    const bytes = new Uint8Array(await (await this.post(command)).arrayBuffer());
    return { ...unpack(bytes), bytes };
  }

  /** @param {Command} command @param {AbortSignal} [signal] */
  async post(command, query = "", signal) {
    /** @type {Py.FrameRequest} */
    const request = { ...command, ...this.listener.view() };
    const address = new URL(`_gcnviz/frames/${this.token}${query}`, location.href);
    const response = await fetch(address, { method: "POST", body: JSON.stringify(request), signal });
    if (!response.ok) throw new Error(`The frame was refused with ${response.status}`);
    return response;
  }
}
