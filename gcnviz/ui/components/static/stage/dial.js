// A slider that redraws the stage while it is dragged (Dial in dial.py).
import { element, setText } from "../dom.js";

export class Dial {
  constructor(getFeed) {
    this.getFeed = getFeed;
    this.slider = element("input", { type: "range", min: 0 });
    this.slider.oninput = () => getFeed().seek(this.slider.valueAsNumber);
    // Python learns of the position without running the page, so it cannot put it in the address.
    this.slider.onchange = () => {
      const address = new URL(location.href);
      address.searchParams.set(this.id, this.values[this.slider.valueAsNumber]);
      history.replaceState(history.state, "", address);
    };
    [this.label, this.value] = [element("span"), element("b")];
    const words = element("span", { className: "epoch" }, this.label, " ", this.value);
    this.root = element("div", { className: "transport" }, words, this.slider);
  }

  configure({ id, label, values, position }, isNew) {
    Object.assign(this, { id, values });
    this.slider.ariaLabel = label;
    this.slider.max = values.length - 1;
    this.slider.disabled = values.length < 2;
    if (isNew) this.slider.value = position;
    setText(this.label, label);
  }

  turnTo(position) {
    if (position === this.slider.valueAsNumber) return;
    this.slider.value = position;
    this.slider.oninput();
    this.slider.onchange();
  }

  showPosition(position) {
    this.slider.ariaValueText = this.values[position].toLocaleString("en");
    setText(this.value, this.slider.ariaValueText);
  }
}
