// The presenter's keys.

/**
 * The Streamlit button that each key presses. A presenter's remote sends PageDown and PageUp.
 * @type {Record<string, string>}
 */
const BUTTONS = { n: "next", PageDown: "next", b: "back", PageUp: "back", p: "projector", " ": "round", s: "round" };
/** @type {Record<string, string>} */
const TRANSPORT = { " ": "play", s: "step" };
const TAKES_LETTERS = 'textarea, input:not([type="range"], [type="checkbox"], [type="radio"], [type="number"])';
const TAKES_SPACE = ":is(button, a, summary, input, select, [role]):not(canvas)";
const LIST = 'input[role="combobox"]';

// A click leaves the focus on a button too, but only one that was tabbed to should take Space.
let hasTabbed = false;

/**
 * Under an input method or another alphabet, a key goes by its place on the keyboard.
 * @param {Pick<KeyboardEvent, "key" | "code">} event
 */
export function keyOf({ key, code }) {
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  const isOfAnotherScript = key === "Process" || /^\p{L}$/u.test(key);
  if (isOfAnotherScript && code === "Space") return " ";
  return isOfAnotherScript && code.startsWith("Key") ? code.slice("Key".length).toLowerCase() : key;
}

/** Whether a key is meant for the control that has the focus. @param {EventTarget} target @param {string} key */
function isForControl(target, key) {
  if (!(target instanceof Element)) return false;
  if (target.matches(LIST) && target.ariaExpanded === "false" && !hasTabbed) return false;
  const isRemote = key.startsWith("Page") && target.ariaExpanded !== "true" && !target.matches("textarea");
  if (target.matches(TAKES_LETTERS) && !isRemote) return true;
  return key === " " && hasTabbed && target.matches(TAKES_SPACE);
}

/** Return whether a transport took the action, which it says by cancelling the event. @param {string} action */
const offerToTransport = (action) =>
  !document.dispatchEvent(new CustomEvent("transport", { detail: action, cancelable: true }));

/** @param {KeyboardEvent} event */
function press(event) {
  const key = keyOf(event);
  hasTabbed ||= key === "Tab";
  if (isForControl(event.composedPath()[0], key) || event.ctrlKey || event.metaKey || event.altKey || event.repeat)
    return;
  /** @type {HTMLElement | null} */
  const button = document.querySelector(`.st-key-${BUTTONS[key]} button:not(.st-key-out-of-sight *)`);
  button?.click();
  const isTaken = key in TRANSPORT && offerToTransport(TRANSPORT[key]);
  if (!button && !isTaken) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A list keeps the focus once it has closed, and an input method would type into it. @param {MutationRecord[]} changes */
function letGoOfClosedList(changes) {
  for (const { target } of changes) {
    const isClosed = target instanceof HTMLElement && target.matches(LIST) && target.ariaExpanded === "false";
    if (isClosed && !hasTabbed) requestAnimationFrame(() => target.ariaExpanded === "false" && target.blur());
  }
}

export function listenForKeys() {
  document.addEventListener("keydown", press, { capture: true });
  const point = () => {
    hasTabbed = false;
  };
  document.addEventListener("pointerdown", point, { capture: true });
  new MutationObserver(letGoOfClosedList).observe(document.body, { subtree: true, attributeFilter: ["aria-expanded"] });
}
