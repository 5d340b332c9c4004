// What belongs to the whole page: projector mode, its keys, and saving Plotly's figures.

import { readTheme } from "./colours.js";
import { plotlyAsSvg, saveButtons } from "./figure_files.js";

// A presenter's remote sends PageDown and PageUp.
const BUTTONS = { n: "next", PageDown: "next", b: "back", PageUp: "back", p: "projector" };
const TRANSPORT = { " ": "play", s: "step" };
let latest;

document.addEventListener("keydown", (event) => {
  const [target] = event.composedPath();
  const isTyping = target.matches?.('textarea, select, input:not([type="range"], [type="checkbox"], [type="radio"])');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // Space presses a control that the keyboard has moved to.
  if (key === " " && target.matches?.(":is(button, a, summary, input, [role]):not(canvas):focus-visible")) return;
  const button = document.querySelector(`.st-key-${BUTTONS[key]} button`);
  button?.click();
  const isTaken = TRANSPORT[key] && !document.dispatchEvent(new CustomEvent("transport", { detail: TRANSPORT[key], cancelable: true }));
  if (button || isTaken) event.preventDefault();
});

new MutationObserver(() => {
  for (const chart of document.querySelectorAll('[data-testid="stPlotlyChart"]:not(:has(> .save-figure))')) {
    chart.append(saveButtons(() => plotlyAsSvg(chart, readTheme(latest))));
  }
}).observe(document.body, { childList: true, subtree: true });

export class View {
  constructor(parent) {
    latest = parent.appendChild(document.createElement("span"));
  }

  receive({ message }) {
    document.documentElement.classList.toggle("projector", message.isProjecting);
    document.querySelector(".st-key-card")?.setAttribute("lang", message.language);
  }
}
