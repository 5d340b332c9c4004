// Live, Play, Step, Reset, Replay, the slider over epochs and the speed.
/** @import { View as Stage } from "../stage.js" */
import { element, icon, setText } from "../dom.js";
import { setExplained } from "../terms.js";

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  Step: "M6 6v12l9-6zM16 6h2.5v12H16z",
  Reset: "M12 5V2L7 6l5 4V7a5.5 5.5 0 1 1-5.5 5.5h-2A7.5 7.5 0 1 0 12 5z",
};

export class Transport {
  isPlaying = false;

  /** @param {Stage} stage @param {string[]} speeds */
  constructor(stage, speeds) {
    this.stage = stage;
    this.play = element("button", { className: "primary", title: "Space" }, icon(ICONS.Play), "Play");
    this.play.onclick = () => {
      stage.feed?.command({ action: this.isPlaying ? "pause" : "play" });
      this.showPlaying(!this.isPlaying);
    };
    this.live = element("button", { title: "Stay at your script's latest epoch", hidden: true }, "Live");
    this.live.onclick = () => stage.feed?.command({ action: this.live.ariaPressed === "true" ? "pause" : "follow" });
    this.replay = element("button", { title: "Go through the epochs so far again" }, "Replay");
    this.replay.onclick = () => {
      const [epoch, last] = [this.slider.valueAsNumber, Number(this.slider.max)];
      if (stage.feed?.replay) stage.feed.seek(epoch);
      else stage.feed?.startReplay(epoch < last ? epoch : 0, last);
    };
    this.reset = element("button", {}, icon(ICONS.Reset), "Reset");
    this.reset.onclick = () => stage.feed?.command({ action: "reset" });
    this.step = element("button", {}, icon(ICONS.Step), "Step");
    this.step.onclick = () => stage.feed?.command({ action: "step" });
    this.count = element("b", {}, "0");
    this.slider = element("input", { type: "range", min: "0", max: "0", value: "0", ariaLabel: "Epoch" });
    this.slider.oninput = () => stage.feed?.seek(this.slider.valueAsNumber);
    this.speed = element("select", { ariaLabel: "Speed", title: "Epochs a second" });
    this.speed.append(...speeds.map((name) => element("option", {}, name)));
    this.speed.onchange = () => stage.feed?.command({ speed: this.speed.value });

    const label = element("span");
    setExplained(label, "Epoch");
    const epoch = element("span", { className: "epoch" }, label, " ", this.count);
    const controls = [this.live, this.play, this.step, this.reset, this.replay, epoch, this.slider, this.speed];
    this.root = element("div", { className: "transport" }, ...controls);

    /** page.js turns keys into this event. @param {Event} event */
    const press = (event) => {
      if (!this.root.isConnected) {
        document.removeEventListener("transport", press);
        return;
      }
      event.preventDefault();
      if (this.root.hidden) return;
      if (event instanceof CustomEvent && event.detail === "step") this.step.click();
      else if (!this.live.hidden) this.live.click();
      else if (this.play.hidden) this.replay.click();
      else this.play.click();
    };
    document.addEventListener("transport", press);
  }

  /**
   * @param {Py.RunStatus} status
   * @param {boolean} isCurrent False while a later command is on its way, whose effect is already shown.
   */
  update(status, isCurrent) {
    const { cursor, last, can_train, can_play, script } = status;
    const isFollowing = Boolean(script?.is_following);
    this.slider.max = String(last);
    this.slider.disabled = !last;
    if (isCurrent) {
      this.showPlaying(status.playing && !isFollowing);
      this.live.ariaPressed = String(isFollowing);
      this.slider.valueAsNumber = cursor;
      this.speed.value = status.speed;
    }
    this.reset.disabled = !status.can_reset;
    this.reset.title = status.can_reset ? "" : "A pinned run is kept as it is";
    this.play.disabled = !can_play;
    this.step.disabled = cursor === last && !(can_play && can_train);
    this.play.hidden = this.reset.hidden = this.speed.hidden = !can_train;
    this.live.hidden = !script;
    this.replay.disabled = !last || (status.playing && !isFollowing);
    this.replay.ariaPressed = String(Boolean(this.stage.feed?.replay));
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
