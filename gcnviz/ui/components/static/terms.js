// The glossary in the page: marking its terms in a text, and explaining a term or a formula where it stands.
import { element, setText } from "./dom.js";

/** @typedef {{ spellings: string[], meaning: string }} Term */

const ADDRESS = "_gcnviz/manual/glossary";
/** A saved page has no server to ask. @type {{ pattern: string, terms: Term[], symbols: Term[] } | null} */
const glossary = import.meta.url.startsWith("http")
  ? await (await fetch(new URL(`../../${ADDRESS}.json`, import.meta.url))).json()
  : null;
const TERM = new RegExp(glossary?.pattern ?? "(?!)", "gi");
// The sentence above a view explains these. Underlined in every caption, they would hide the hard words.
const EVERYDAY = ["graph", "node", "edge"];
/** The combining character for each accent that KaTeX writes. @type {Record<string, string>} */
const ACCENTS = { "^": "\u0302", "~": "\u0303" };
const GAP = 6;

/** @param {string} word */
const termSpelled = (word) =>
  glossary?.terms.find(({ spellings }) => spellings.some((each) => each.toLowerCase() === word.toLowerCase()));

/** A text in pieces, of which every second is the first mention of a term. @param {string} text */
function piecesOf(text) {
  const seen = new Set(EVERYDAY);
  const pieces = [];
  let end = 0;
  for (const { 0: written, 1: spelling, index } of text.matchAll(TERM)) {
    if (seen.has(spelling.toLowerCase())) continue;
    seen.add(spelling.toLowerCase());
    pieces.push(text.slice(end, index), written);
    end = index + written.length;
  }
  return [...pieces, text.slice(end)];
}

/** As `setText`. The links stay while the numbers around them change. @param {Element} node @param {string} text */
export function setExplained(node, text) {
  if (node.textContent === text) return;
  const pieces = piecesOf(text);
  if (node.childNodes.length !== pieces.length) {
    node.replaceChildren(...pieces.map((_, k) => (k % 2 ? element("a", { href: `${ADDRESS}.md` }) : new Text())));
  }
  for (const [k, piece] of pieces.entries()) setText(node.childNodes[k], piece);
}

/** The symbols of a formula, read from the MathML that KaTeX keeps for screen readers. @param {Element} formula */
export function symbolsOf(formula) {
  return [...formula.querySelectorAll("mi, mo")].flatMap((part) => {
    // KaTeX spells an upright name such as ReLU letter by letter.
    const isLetterOfName = (/** @type {Element | null} */ each) =>
      each?.getAttribute("mathvariant") === "normal" && /^[a-z]$/i.test(each.textContent);
    if (isLetterOfName(part))
      return isLetterOfName(part.previousElementSibling) ? [] : [part.parentNode?.textContent ?? ""];
    const accent = part.parentElement?.matches("mover") ? ACCENTS[part.nextElementSibling?.textContent ?? ""] : "";
    return [(part.textContent + (accent ?? "")).normalize()];
  });
}

/** The rows of the explanation of a link or a formula. @param {Element} source @returns {[string, string][]} */
function explanationOf(source) {
  if (source.matches("a")) {
    const [found] = source.textContent.matchAll(TERM);
    const term = found && termSpelled(found[1]);
    return term ? [[found[1], term.meaning]] : [];
  }
  /** @type {Map<Term, Set<string>>} */
  const used = new Map();
  for (const symbol of symbolsOf(source)) {
    const term = glossary?.symbols.find(({ spellings }) => spellings.includes(symbol)) ?? termSpelled(symbol);
    if (term) used.set(term, (used.get(term) ?? new Set()).add(symbol));
  }
  return [...used].map(([term, symbols]) => [[...symbols].join(", "), term.meaning]);
}

/** Explain whichever term or formula is pointed at, tapped or tabbed to. @param {() => Element | undefined} themed */
export function explainInPlace(themed) {
  const note = element("dl", { className: "explanation", role: "tooltip", hidden: true });
  document.body.append(note);

  /** @param {Event} event */
  const show = (event) => {
    const source = event
      .composedPath()
      .find((each) => each instanceof Element && each.matches(`[href="${ADDRESS}.md"], .katex`));
    const rows = source instanceof Element ? explanationOf(source) : [];
    note.hidden = !rows.length;
    if (!(source instanceof Element && rows.length)) return;
    if (event.type === "click") event.preventDefault();
    note.replaceChildren(...rows.flatMap(([name, meaning]) => [element("dt", {}, name), element("dd", {}, meaning)]));
    const style = getComputedStyle(themed() ?? source);
    note.style.color = style.getPropertyValue("--st-text-color");
    note.style.background = style.getPropertyValue("--st-background-color");
    note.style.fontFamily = style.fontFamily;
    const { left, top, bottom } = source.getBoundingClientRect();
    const fitsBeneath = bottom + GAP + note.offsetHeight < innerHeight;
    note.style.left = `${Math.max(Math.min(left, innerWidth - note.offsetWidth - GAP), 0)}px`;
    note.style.top = `${fitsBeneath ? bottom + GAP : Math.max(top - GAP - note.offsetHeight, 0)}px`;
  };
  // Within one component, a move from element to element does not reach the document as "pointerover".
  for (const kind of ["pointermove", "click", "keyup"]) document.addEventListener(kind, show, { capture: true });
  document.addEventListener("scroll", () => note.toggleAttribute("hidden", true), { capture: true });
}
