// The browser's history: which changes of the address become entries, and what Back then does.

// Streamlit adds an entry for every change of the query, and Back would have to wade through them.
const WORTH_AN_ENTRY = ["graph", "View", "lesson", "step"];

/** Whether the user has clicked or typed since the last entry. What follows by itself is no new place. */
let hasActed = false;
/** Whether Back or Forward was the last thing done. Streamlit then catches up, by way of the page that it was on. */
let isReturning = false;

/** @param {URL} from @param {URL} to */
function isNewPlace(from, to) {
  if (from.pathname !== to.pathname) return true;
  const differs = WORTH_AN_ENTRY.some((name) => from.searchParams.get(name) !== to.searchParams.get(name));
  return differs && hasActed && Boolean(from.search);
}

/** @param {(address: string) => void} onReturn Has the server apply the address that Back or Forward has led to. */
export function keepHistory(onReturn) {
  const pushState = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const to = new URL(address ?? "", location.href);
    if (!isReturning && isNewPlace(new URL(location.href), to)) {
      hasActed = false;
      pushState(state, title, address);
    } else {
      history.replaceState(state, title, address);
    }
  };

  /** @param {PopStateEvent} event */
  const goBack = (event) => {
    // Streamlit would only change the page, and leave the rest of the address aside.
    event.stopImmediatePropagation();
    hasActed = false;
    isReturning = true;
    onReturn(location.pathname + location.search);
  };
  addEventListener("popstate", goBack, { capture: true });

  const act = () => {
    hasActed = true;
    isReturning = false;
  };
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, act, { capture: true });
}
