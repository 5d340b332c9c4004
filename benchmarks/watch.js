// Notes when the user acts, and each time afterwards that a picture shows something new.
window.watched = { acted: 0, frames: [], changes: [] };

for (const kind of ["keydown", "click"]) {
  addEventListener(kind, (event) => (watched.acted = event.timeStamp), { capture: true });
}

/** What each picture shows. Plotly replaces `_fullData` whenever it draws. */
const contents = (stages) => [
  ...stages.map((stage) => stage.dataset.epoch ?? stage.textContent),
  ...[...document.querySelectorAll(".js-plotly-plot")].map((plot) => plot._fullData),
];

window.watch = (stages) => {
  let before = contents(stages);
  const look = () => {
    const now = contents(stages);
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
