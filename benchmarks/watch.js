// Notes when the user acts, and each time afterwards that a picture shows something new.
window.watched = { acted: 0, frames: [], changes: [], answers: [], waiting: 0, answered: 0, newEpoch: 0, epochs: 0 };

const noteAction = (event) => {
  watched.acted = event.timeStamp;
};
for (const kind of ["keydown", "click"]) {
  addEventListener(kind, noteAction, { capture: true });
}

// A frame that has been asked for may be a change to come.
const request = fetch;
window.fetch = async (address, options) => {
  if (!String(address).includes("_gcnviz/frames")) return request(address, options);
  watched.waiting += 1;
  const response = await request(address, options);
  watched.waiting -= 1;
  watched.answered = performance.now();
  watched.answers.push(watched.answered);
  return response;
};

// A canvas is cleared each time that it is drawn. Those that take the focus are pictures of nodes.
let paintings = 0;
let ofNodes = 0;
const clear = CanvasRenderingContext2D.prototype.clearRect;
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
  paintings += 1;
  if (this.canvas.tabIndex === 0) ofNodes += 1;
  clear.apply(this, box);
};

/** Plotly replaces `_fullData` whenever it draws. */
const contents = () => [ofNodes, ...[...document.querySelectorAll(".js-plotly-plot")].map((plot) => plot._fullData)];

window.watch = () => {
  let before = contents();
  let painted = paintings;
  let epoch;
  const look = () => {
    const host = [...document.querySelectorAll("[data-testid=stBidiComponentIsolated]")].at(-1);
    const drawn = host?.shadowRoot?.querySelector("[data-epoch]")?.dataset.epoch;
    if (drawn !== epoch) {
      watched.newEpoch = performance.now();
      watched.epochs += 1;
    }
    epoch = drawn;
    const now = contents();
    const isFrame = now.some((content, k) => content && content !== before[k]);
    if (isFrame) watched.frames.push(performance.now());
    // A timer fires once the browser has painted this frame.
    if (isFrame || paintings > painted) setTimeout(() => watched.changes.push(performance.now()));
    before = now;
    painted = paintings;
    requestAnimationFrame(look);
  };
  look();
};
