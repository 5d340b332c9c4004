// Reset, Play, Step, Replay, the slider over epochs and the speed.
import { element, icon, setText } from "../dom.js";

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  Step: "M6 6v12l9-6zM16 6h2.5v12H16z",
  Reset: "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z",
};

export class Transport {
  constructor(speeds, getFeed) {
    const button = (name, action) =>
      element("button", { onclick: () => getFeed().command({ action }) }, icon(ICONS[name]), name);
    this.play = element("button", { className: "primary", title: "Space" });
    this.play.onclick = () => {
      getFeed().command({ action: this.isPlaying ? "pause" : "play" });
      this.showPlaying(!this.isPlaying);
    };
    this.replay = element("button", { title: "Go through the epochs so far again" }, "Replay");
    this.replay.onclick = () => {
      const feed = getFeed();
      if (feed.replay) feed.seek(feed.position);
      else feed.startReplay(Number(this.slider.max));
    };
    this.reset = button("Reset", "reset");
    this.step = button("Step", "step");
    const train = this.step.onclick;
    // While an earlier epoch is shown, Step walks through the history.
    this.step.onclick = () => {
      if (getFeed().position === null) return train();
      this.slider.value = this.next;
      this.slider.oninput();
    };
    this.count = element("b", {}, "0");
    this.slider = element("input", { type: "range", min: 0, max: 0, value: 0, ariaLabel: "Epoch" });
    this.slider.oninput = () => {
      const epoch = this.slider.valueAsNumber;
      getFeed().seek(epoch < Number(this.slider.max) ? epoch : null);
    };
    this.speed = element("select", { ariaLabel: "Speed", title: "Epochs a second" });
    this.speed.append(...speeds.map((name) => element("option", {}, name)));
    this.speed.onchange = () => getFeed().command({ speed: this.speed.value });

    const epoch = element("span", { className: "epoch" }, "Epoch ", this.count);
    const controls = [this.play, this.step, this.reset, this.replay, epoch, this.slider, this.speed];
    this.root = element("div", { className: "transport" }, ...controls);
    this.showPlaying(false);
    // page.js turns keys into this event.
    const press = (event) => {
      if (!this.root.isConnected) return document.removeEventListener("transport", press);
      event.preventDefault();
      (event.detail === "step" ? this.step : this.play.hidden ? this.replay : this.play).click();
    };
    document.addEventListener("transport", press);
  }

  /** `isCurrent` is false while a later command is on its way, whose effect is already shown. */
  update(status, isCurrent, { position, replay }) {
    if (isCurrent) this.showPlaying(status.playing);
    this.play.disabled = this.step.disabled = Boolean(status.failure);
    this.slider.max = status.last;
    this.slider.disabled = !status.last;
    this.slider.value = position ?? status.last;
    this.next = status.next ?? this.next;
    this.play.hidden = this.reset.hidden = this.speed.hidden = !status.can_train;
    this.step.disabled ||= !status.can_train && position === null;
    this.replay.disabled = !status.last || status.playing;
    this.replay.ariaPressed = String(Boolean(replay));
    if (status.speed !== this.knownSpeed) this.speed.value = this.knownSpeed = status.speed;
  }

  showEpoch(epoch) {
    setText(this.count, epoch.toLocaleString("en"));
  }

  showPlaying(isPlaying) {
    if (isPlaying === this.isPlaying) return;
    this.isPlaying = isPlaying;
    const name = isPlaying ? "Pause" : "Play";
    this.play.replaceChildren(icon(ICONS[name]), name);
  }
}
