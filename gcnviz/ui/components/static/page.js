// What belongs to the whole page: projector mode, its keys, its tab and history, explanations and downloads.
/** @import { Packet } from "./wire.js" */
import { readTheme } from "./drawing/colours.js";
import { plotlyAsSvg, saveButtons } from "./drawing/figure_files.js";
import { keepHistory } from "./history.js";
import { listenForKeys } from "./keys.js";
import { preloadWhenQuiet } from "./preload.js";
import { keepQuotesFresh } from "./quotes.js";
import { arrival, keepProgress, rememberTab } from "./tab.js";
import { explainInPlace } from "./terms.js";

/** The view that was mounted last. @type {View | undefined} */
let view;
let hasAskedForPlotly = false;

listenForKeys();
keepQuotesFresh();
explainInPlace(() => view?.root);
keepHistory((address) => view?.send({ kind: "history", address }));

new MutationObserver(() => {
  if (!view) return;
  for (const failure of document.querySelectorAll('[data-testid="stDownloadButtonError"]:not([hidden])')) {
    failure.toggleAttribute("hidden", true);
    view.send({ kind: "refused download" });
  }
  for (const chart of document.querySelectorAll('[data-testid="stPlotlyChart"]:not(:has(> .save-figure))')) {
    chart.append(saveButtons((size) => plotlyAsSvg(size, chart, readTheme(view?.root ?? chart))));
  }
}).observe(document.body, { childList: true, subtree: true });

// Streamlit reconnects without running the page, though the server may be a new one.
const app = /** @type {HTMLElement} */ (document.querySelector('[data-testid="stApp"]'));
new MutationObserver(() => {
  if (app.dataset.testConnectionState === "CONNECTED") view?.send({ kind: "reconnection" });
}).observe(app, { attributeFilter: ["data-test-connection-state"] });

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
    if (message.plotly && !hasAskedForPlotly) {
      hasAskedForPlotly = true;
      preloadWhenQuiet(message.plotly);
    }
    if (message.tab === null) this.send(arrival());
    else {
      rememberTab(message.tab);
      const progress = keepProgress(message.progress);
      if (Object.keys(progress).length) this.send({ kind: "progress", progress });
    }
    document.documentElement.classList.toggle("no-sidebar", message.hides_sidebar);
    document.documentElement.classList.toggle("projector", message.is_projecting);
    document.querySelector(".st-key-card")?.setAttribute("lang", message.language);
  }
}
