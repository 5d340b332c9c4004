// The numbers that a lesson's card quotes. A slider or a run changes them without running the page.
// A timed rerun of the card would do it too, but Streamlit loses a click that crosses such a rerun.

const EVERY_MS = 1000;

/** @returns {NodeListOf<HTMLAnchorElement>} */
const quotes = () => document.querySelectorAll('a[href^="_gcnviz/facts/"]');

async function refresh() {
  const [first] = quotes();
  if (!first || document.hidden) return;
  const source = first.pathname;
  /** @type {Record<string, string>} */
  const facts = await (await fetch(source)).json();
  for (const quote of quotes()) {
    const fact = facts[quote.hash.slice(1)];
    // React keeps hold of the text node, so it is changed and not replaced.
    if (quote.pathname === source && fact && quote.firstChild) quote.firstChild.nodeValue = fact;
    quote.tabIndex = -1;
    quote.role = "status";
    quote.ariaLive = "off";
  }
}

export async function keepQuotesFresh() {
  // Streamlit says for itself when the server cannot be reached.
  await refresh().catch(console.warn);
  setTimeout(keepQuotesFresh, EVERY_MS);
}
