// Notes when the user acts, and each time afterwards that a picture shows something new.
window.watched = { acted: 0, frames: [], changes: [], waiting: 0 };

for (const kind of ["keydown", "click"]) {
  addEventListener(kind, (event) => (watched.acted = event.timeStamp), { capture: true });
}

// A frame that has been asked for is a change to come.
const request = fetch;
window.fetch = async (address, options) => {
  const isFrame = String(address).includes("_gcnviz/frames");
  watched.waiting += isFrame;
  const response = await request(address, options);
  watched.waiting -= isFrame;
  if (isFrame) watched.changes.push(performance.now());
  return response;
};

// A picture of nodes is cleared each time that it is drawn.
let paintings = 0;
const clear = CanvasRenderingContext2D.prototype.clearRect;
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
  paintings += Number(this.canvas.tabIndex === 0);
  clear.apply(this, box);
};

/** Plotly replaces `_fullData` whenever it draws. */
const contents = () => [paintings, ...[...document.querySelectorAll(".js-plotly-plot")].map((plot) => plot._fullData)];

window.watch = () => {
  let before = contents();
  const look = () => {
    const now = contents();
    if (now.some((content, k) => content && content !== before[k])) {
      watched.frames.push(performance.now());
      // A timer fires once the browser has painted this frame.
      setTimeout(() => watched.changes.push(performance.now()));
    }
    before = now;
    requestAnimationFrame(look);
  };
  look();
};
