// Plotly takes half a second to start, during which the page is frozen. So it starts at the first quiet moment.

const QUIET_MS = 2000;

/** @param {string} address Of its script. */
export function preloadWhenQuiet(address) {
  const listening = new AbortController();
  let timer = 0;
  const load = () => {
    listening.abort();
    import(new URL(address, location.href).href).catch(console.warn);
  };
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(load, QUIET_MS);
  };
  // A stage sends "moving" with each frame of a run.
  for (const kind of ["pointerdown", "keydown", "wheel", "moving"]) {
    addEventListener(kind, wait, { capture: true, signal: listening.signal });
  }
  wait();
}
