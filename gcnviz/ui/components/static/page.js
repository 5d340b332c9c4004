// What belongs to the whole page: projector mode, its keys, its history, and downloads.
/** @import { Packet } from "./wire.js" */
import { readTheme } from "./drawing/colours.js";
import { plotlyAsSvg, saveButtons } from "./drawing/figure_files.js";

/**
 * The Streamlit button that each key presses. A presenter's remote sends PageDown and PageUp.
 * @type {Record<string, string>}
 */
const BUTTONS = { n: "next", PageDown: "next", b: "back", PageUp: "back", p: "projector" };
/** @type {Record<string, string>} */
const TRANSPORT = { " ": "play", s: "step" };
const TAKES_TEXT = 'textarea, select, input:not([type="range"], [type="checkbox"], [type="radio"])';
const TAKES_SPACE = ":is(button, a, summary, input, [role]):not(canvas)";

/** The view that was mounted last. @type {View | undefined} */
let view;
// A click leaves the focus on a button too, but only one that was tabbed to should take Space.
let hasTabbed = false;

/** Whether a key is meant for the control that has the focus. @param {KeyboardEvent} event */
function isForControl(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return false;
  const isRemote = event.key.startsWith("Page") && target.ariaExpanded !== "true" && !target.matches("textarea");
  if (target.matches(TAKES_TEXT) && !isRemote) return true;
  return event.key === " " && hasTabbed && target.matches(TAKES_SPACE);
}

/** Return whether a transport took the action, which it says by cancelling the event. @param {string} action */
const offerToTransport = (action) =>
  !document.dispatchEvent(new CustomEvent("transport", { detail: action, cancelable: true }));

/** @param {KeyboardEvent} event */
function press(event) {
  hasTabbed ||= event.key === "Tab";
  if (isForControl(event) || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  /** @type {HTMLElement | null} */
  const button = document.querySelector(`.st-key-${BUTTONS[key]} button`);
  button?.click();
  const isTaken = key in TRANSPORT && offerToTransport(TRANSPORT[key]);
  if (!button && !isTaken) return;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("keydown", press, { capture: true });
document.addEventListener(
  "pointerdown",
  () => {
    hasTabbed = false;
  },
  { capture: true },
);

// Streamlit adds an entry for every change of the query, and Back would have to wade through them.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, address) => {
  const isSamePage = new URL(address ?? "", location.href).pathname === location.pathname;
  if (isSamePage) history.replaceState(state, title, address);
  else pushState(state, title, address);
};

new MutationObserver(() => {
  if (!view) return;
  for (const failure of document.querySelectorAll('[data-testid="stDownloadButtonError"]:not([hidden])')) {
    failure.toggleAttribute("hidden", true);
    view.send({ kind: "refused download" });
  }
  for (const chart of document.querySelectorAll('[data-testid="stPlotlyChart"]:not(:has(> .save-figure))')) {
    chart.append(saveButtons(() => plotlyAsSvg(chart, readTheme(view?.root ?? chart))));
  }
}).observe(document.body, { childList: true, subtree: true });

export class View {
  /** Set by mount.js. @type {(event: Py.PageEvent) => void} */
  send = () => {};

  /** @param {ParentNode} parent */
  constructor(parent) {
    // Streamlit gives its theme only to the elements of a component.
    this.root = parent.appendChild(document.createElement("span"));
    view = this;
  }

  /** @param {Packet<Py.PageMessage>} packet */
  receive({ message }) {
    document.documentElement.classList.toggle("projector", message.is_projecting);
    document.querySelector(".st-key-card")?.setAttribute("lang", message.language);
  }
}
