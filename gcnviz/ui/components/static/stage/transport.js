// Reset, Play, Step, Replay, the slider over epochs and the speed.
/** @import { Feed } from "./feed.js" */
import { element, icon, setText } from "../dom.js";

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  Step: "M6 6v12l9-6zM16 6h2.5v12H16z",
  Reset: "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z",
};

export class Transport {
  isPlaying = false;
  /** The kept epoch that follows the one shown. */
  next = 0;
  /** The speed that Python last gave. */
  knownSpeed = "";

  /** @param {string[]} speeds @param {Feed} feed The stage replaces it when Python does. */
  constructor(speeds, feed) {
    this.feed = feed;
    this.play = element("button", { className: "primary", title: "Space" }, icon(ICONS.Play), "Play");
    this.play.onclick = () => {
      this.feed.command({ action: this.isPlaying ? "pause" : "play" });
      this.showPlaying(!this.isPlaying);
    };
    this.replay = element("button", { title: "Go through the epochs so far again" }, "Replay");
    this.replay.onclick = () => {
      if (this.feed.replay) this.feed.seek(this.feed.position);
      else this.feed.startReplay(Number(this.slider.max));
    };
    this.reset = element("button", {}, icon(ICONS.Reset), "Reset");
    this.reset.onclick = () => this.feed.command({ action: "reset" });
    this.step = element("button", { onclick: () => this.stepOn() }, icon(ICONS.Step), "Step");
    this.count = element("b", {}, "0");
    this.slider = element("input", { type: "range", min: "0", max: "0", value: "0", ariaLabel: "Epoch" });
    this.slider.oninput = () => this.seek();
    this.speed = element("select", { ariaLabel: "Speed", title: "Epochs a second" });
    this.speed.append(...speeds.map((name) => element("option", {}, name)));
    this.speed.onchange = () => this.feed.command({ speed: this.speed.value });

    const epoch = element("span", { className: "epoch" }, "Epoch ", this.count);
    const controls = [this.play, this.step, this.reset, this.replay, epoch, this.slider, this.speed];
    this.root = element("div", { className: "transport" }, ...controls);

    /** page.js turns keys into this event. @param {Event} event */
    const press = (event) => {
      if (!this.root.isConnected) {
        document.removeEventListener("transport", press);
        return;
      }
      event.preventDefault();
      if (event instanceof CustomEvent && event.detail === "step") this.step.click();
      else if (this.play.hidden) this.replay.click();
      else this.play.click();
    };
    document.addEventListener("transport", press);
  }

  /** Train for one epoch, or while an earlier one is shown, walk through the history. */
  stepOn() {
    if (this.feed.position === null) {
      this.feed.command({ action: "step" });
    } else {
      this.slider.valueAsNumber = this.next;
      this.seek();
    }
  }

  seek() {
    const epoch = this.slider.valueAsNumber;
    this.feed.seek(epoch < Number(this.slider.max) ? epoch : null);
  }

  /**
   * @param {Py.RunStatus} status
   * @param {boolean} isCurrent False while a later command is on its way, whose effect is already shown.
   */
  update(status, isCurrent) {
    const { position, replay } = this.feed;
    if (isCurrent) this.showPlaying(status.playing);
    this.play.disabled = Boolean(status.failure);
    this.step.disabled = Boolean(status.failure) || (!status.can_train && position === null);
    this.slider.max = String(status.last);
    this.slider.disabled = !status.last;
    this.slider.valueAsNumber = position ?? status.last;
    this.next = status.next ?? this.next;
    this.play.hidden = this.reset.hidden = this.speed.hidden = !status.can_train;
    this.replay.disabled = !status.last || status.playing;
    this.replay.ariaPressed = String(Boolean(replay));
    if (status.speed !== this.knownSpeed) this.speed.value = this.knownSpeed = status.speed;
  }

  /** @param {number} epoch */
  showEpoch(epoch) {
    setText(this.count, epoch.toLocaleString("en"));
  }

  /** @param {boolean} isPlaying */
  showPlaying(isPlaying) {
    if (isPlaying === this.isPlaying) return;
    this.isPlaying = isPlaying;
    const name = isPlaying ? "Pause" : "Play";
    this.play.replaceChildren(icon(ICONS[name]), name);
  }
}
