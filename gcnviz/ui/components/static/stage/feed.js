// The browser's end of feed.py: one request at a time, so commands and frames stay in order.
import { unpack } from "../wire.js";

const FRAME_MS = 1000 / 30;

export class Feed {
  /** `listener` has `isOpen()`, `view()`, `onFrame(frame, isCurrent)` and `onLost()`. */
  constructor(token, listener, position) {
    Object.assign(this, { token, listener, position, commands: [], seen: null, replay: null });
  }

  command(command) {
    if (command.action) this.replay = null;
    if (command.action && command.action !== "pause") this.position = null;
    this.commands.push(command);
    this.pull();
  }

  /** Show the frame at a position of the slider, or with null follow the run again. */
  seek(position) {
    Object.assign(this, { position, replay: null });
    this.refresh();
  }

  /** Walk through the history from the slider to `last`, the whole of it in 2 to 10 seconds. */
  startReplay(last) {
    const perMs = last / Math.min(Math.max(last * FRAME_MS, 2000), 10_000);
    this.replay = { last, perMs, origin: performance.now() - (this.position ?? 0) / perMs };
    this.refresh();
  }

  advanceReplay() {
    const { last, perMs, origin } = this.replay;
    this.position = Math.floor((performance.now() - origin) * perMs);
    if (this.position >= last) this.position = this.replay = null;
  }

  refresh() {
    if (!this.commands.length) this.commands.push({});
    this.pull();
  }

  async pull() {
    this.wake?.();
    if (this.isPulling) return;
    this.isPulling = true;
    try {
      let isPlaying = false;
      while (this.listener.isOpen(this) && (isPlaying || this.replay || this.commands.length)) {
        if (this.replay) this.advanceReplay();
        const started = performance.now();
        const frame = await this.ask(this.commands.shift() ?? { seen: this.seen });
        if (!this.listener.isOpen(this)) break;
        const { status, scene } = frame.message;
        isPlaying = status?.playing;
        if (isPlaying && scene) this.seen = this.position === null ? scene.epoch : status.last;
        this.listener.onFrame(frame, !this.commands.some(({ action }) => action));
        const rest = document.hidden ? 1000 : (status?.rest || FRAME_MS) - (performance.now() - started);
        if ((isPlaying || this.replay) && !this.commands.length) await this.rest(rest);
      }
    } catch (error) {
      [this.commands, this.replay] = [[], null];
      if (this.listener.isOpen(this)) this.listener.onLost(error);
    } finally {
      this.isPulling = false;
    }
  }

  /** Wait as long as the server asks, but no longer than until the next command. */
  rest(milliseconds) {
    return new Promise((wake) => setTimeout((this.wake = wake), milliseconds));
  }

  async ask(command) {
    const body = JSON.stringify({ ...command, position: this.position, ...this.listener.view() });
    const address = new URL(`_gcnviz/frames/${this.token}`, location.href);
    const response = await fetch(address, { method: "POST", body });
    if (!response.ok) throw new Error(`The frame was refused with ${response.status}`);
    const bytes = new Uint8Array(await response.arrayBuffer());
    return { ...unpack(bytes), bytes };
  }
}
