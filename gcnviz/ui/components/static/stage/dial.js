// A slider that redraws the stage while it is dragged (Dial in dial.py), with its strip of pictures.
/** @import { View as Stage } from "../stage.js" */
import { element, matchViews, setText } from "../dom.js";
import { setExplained } from "../terms.js";
import { ThumbnailView } from "./strip.js";

export class Dial {
  /** @type {ThumbnailView[]} */
  thumbnails = [];

  /** @param {Stage} stage @param {Py.DialState} state */
  constructor(stage, state) {
    this.stage = stage;
    this.state = state;
    this.slider = element("input", { type: "range", min: "0" });
    this.slider.oninput = () => this.seek();
    this.label = element("span");
    this.value = element("b");
    const words = element("span", { className: "epoch" }, this.label, " ", this.value);
    this.root = element("div", { className: "transport" }, words, this.slider);
    this.strip = element("div", { className: "strip", role: "group", ariaLabel: "From smooth to rough" });
  }

  /** Python's position counts only with a new feed. @param {Py.DialState} state @param {boolean} isNewFeed */
  configure(state, isNewFeed) {
    this.state = state;
    this.slider.ariaLabel = state.label;
    this.slider.max = String(state.values.length - 1);
    this.slider.disabled = state.values.length < 2;
    if (isNewFeed) this.slider.valueAsNumber = state.position;
    setExplained(this.label, state.label);
    this.strip.hidden = !state.strip.length;
    matchViews(this.thumbnails, state.strip, this.strip, (thumbnail) => new ThumbnailView(this.stage, thumbnail));
    for (const [k, thumbnail] of state.strip.entries()) this.thumbnails[k].update(thumbnail);
  }

  seek() {
    this.stage.feed?.seek(this.slider.valueAsNumber);
  }

  /** @param {number} position */
  turnTo(position) {
    if (position === this.slider.valueAsNumber) return;
    this.slider.valueAsNumber = position;
    this.seek();
  }

  /** @param {number} position @param {boolean} isCurrent False while the slider has moved on. */
  showPosition(position, isCurrent) {
    const text = this.state.values[position].toLocaleString("en");
    if (isCurrent) this.slider.valueAsNumber = position;
    this.slider.ariaValueText = text;
    setText(this.value, text);
    for (const { root, thumbnail } of this.thumbnails) root.ariaCurrent = String(thumbnail.position === position);
  }
}
