// A slider that redraws the stage while it is dragged (Dial in dial.py).
/** @import { Feed } from "./feed.js" */
import { element, setText } from "../dom.js";

export class Dial {
  /** @param {Py.DialState} state @param {Feed} feed The stage replaces it when Python does. */
  constructor(state, feed) {
    this.state = state;
    this.feed = feed;
    this.slider = element("input", { type: "range", min: "0" });
    this.slider.oninput = () => this.seek();
    this.slider.onchange = () => this.writeAddress();
    this.label = element("span");
    this.value = element("b");
    const words = element("span", { className: "epoch" }, this.label, " ", this.value);
    this.root = element("div", { className: "transport" }, words, this.slider);
  }

  /** Python's position counts only with a new feed. @param {Py.DialState} state @param {boolean} isNewFeed */
  configure(state, isNewFeed) {
    this.state = state;
    this.slider.ariaLabel = state.label;
    this.slider.max = String(state.values.length - 1);
    this.slider.disabled = state.values.length < 2;
    if (isNewFeed) this.slider.valueAsNumber = state.position;
    setText(this.label, state.label);
  }

  seek() {
    this.feed.seek(this.slider.valueAsNumber);
  }

  /** Python learns of the position without running the page, so it cannot put it in the address. */
  writeAddress() {
    const address = new URL(location.href);
    address.searchParams.set(this.state.id, String(this.state.values[this.slider.valueAsNumber]));
    history.replaceState(history.state, "", address);
  }

  /** @param {number} position */
  turnTo(position) {
    if (position === this.slider.valueAsNumber) return;
    this.slider.valueAsNumber = position;
    this.seek();
    this.writeAddress();
  }

  /** @param {number} position */
  showPosition(position) {
    const text = this.state.values[position].toLocaleString("en");
    this.slider.ariaValueText = text;
    setText(this.value, text);
  }
}
