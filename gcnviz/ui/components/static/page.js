// What belongs to the whole page: projector mode, its keys, its history, and downloads.

import { readTheme } from "./drawing/colours.js";
import { plotlyAsSvg, saveButtons } from "./drawing/figure_files.js";

// A presenter's remote sends PageDown and PageUp.
const BUTTONS = { n: "next", PageDown: "next", b: "back", PageUp: "back", p: "projector" };
const TRANSPORT = { " ": "play", s: "step" };
let latest, view;
// A click leaves the focus on a button too, but only one that was tabbed to should take Space.
let hasTabbed = false;
document.addEventListener("pointerdown", () => (hasTabbed = false), { capture: true });

document.addEventListener("keydown", (event) => {
  const [target] = event.composedPath();
  const isTyping = target.matches?.('textarea, select, input:not([type="range"], [type="checkbox"], [type="radio"])');
  const isRemote = event.key.startsWith("Page") && target.ariaExpanded !== "true" && !target.matches?.("textarea");
  hasTabbed ||= event.key === "Tab";
  if ((isTyping && !isRemote) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === " " && hasTabbed && target.matches?.(":is(button, a, summary, input, [role]):not(canvas)")) return;
  const button = document.querySelector(`.st-key-${BUTTONS[key]} button`);
  button?.click();
  const isTaken = TRANSPORT[key] && !document.dispatchEvent(new CustomEvent("transport", { detail: TRANSPORT[key], cancelable: true }));
  if (!button && !isTaken) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

// Streamlit adds an entry for every change of the query, and Back would have to wade through them.
const push = history.pushState;
history.pushState = (state, title, address) => {
  const isSamePage = new URL(address, location).pathname === location.pathname;
  (isSamePage ? history.replaceState : push).call(history, state, title, address);
};

new MutationObserver(() => {
  for (const failure of document.querySelectorAll('[data-testid="stDownloadButtonError"]:not([hidden])')) {
    failure.hidden = true;
    view.send({ kind: "refused download" });
  }
  for (const chart of document.querySelectorAll('[data-testid="stPlotlyChart"]:not(:has(> .save-figure))')) {
    chart.append(saveButtons(() => plotlyAsSvg(chart, readTheme(latest))));
  }
}).observe(document.body, { childList: true, subtree: true });

export class View {
  constructor(parent) {
    latest = parent.appendChild(document.createElement("span"));
    view = this;
  }

  receive({ message }) {
    document.documentElement.classList.toggle("projector", message.is_projecting);
    document.querySelector(".st-key-card")?.setAttribute("lang", message.language);
  }
}
