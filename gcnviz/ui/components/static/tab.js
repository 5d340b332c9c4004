// Which tab this is, so that the server can give it its graphs and runs back after a reload.
// Session storage belongs to one tab, and is in no address. A duplicated tab gets a copy of it.

const TAB = "gcnviz tab";
const HAS_LEFT = "gcnviz tab has left";
const PROGRESS = "gcnviz progress";

/**
 * A browser that forbids storage, as it may in a frame, gets a new tab after each reload.
 * @param {"sessionStorage" | "localStorage"} kind
 */
function storage(kind = "sessionStorage") {
  try {
    return window[kind];
  } catch {
    return null;
  }
}

const hasLeft = Boolean(storage()?.getItem(HAS_LEFT));
storage()?.removeItem(HAS_LEFT);
addEventListener("pagehide", () => storage()?.setItem(HAS_LEFT, "yes"));
addEventListener("pageshow", () => storage()?.removeItem(HAS_LEFT));

/** @returns {Py.PageEvent} */
export const arrival = () => ({ kind: "arrival", tab: storage()?.getItem(TAB) ?? "", has_left: hasLeft });

/** @param {string} id */
export function rememberTab(id) {
  storage()?.setItem(TAB, id);
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store needs HTTPS, which a classroom may not have.
  document.cookie = "gcnviz-visited=yes; SameSite=Lax";
}

/**
 * Keep the lessons' records, which outlive the server's. Of two, the greater is the later (Record in progress.py).
 * Return those in which the server is behind.
 * @param {Record<string, string>} records @returns {Record<string, string>}
 */
export function keepProgress(records) {
  /** @type {Record<string, string>} */
  const kept = JSON.parse(storage("localStorage")?.getItem(PROGRESS) ?? "{}");
  const later = Object.fromEntries(Object.entries(kept).filter(([key, record]) => record > (records[key] ?? "")));
  storage("localStorage")?.setItem(PROGRESS, JSON.stringify({ ...records, ...later }));
  return later;
}
