// On a panel: hover to inspect, click to select, wheel to zoom, drag to pan, double-click to fit.
// With Shift, or the Lasso button, a drag selects what it goes round. While a signal is being
// painted, it brushes nodes instead. The arrow keys go through the nodes, and Enter clicks one.

import { placeOf } from "../dom.js";

const BRUSH_PIXELS = 13;

export function attachGestures(view) {
  const { front, stage } = view;
  let drag = null;
  const brush = (place) => stage.brush(view.nodesNear(...place, BRUSH_PIXELS));

  front.onpointerdown = (event) => {
    const place = placeOf(event);
    if (stage.pointer === "brush") brush(place);
    if (stage.pointer === "select" && (event.shiftKey || stage.finder?.isLasso)) view.lasso = [place];
    drag = { place, hasMoved: false };
    front.setPointerCapture(event.pointerId);
  };

  front.onpointermove = (event) => {
    const place = placeOf(event);
    if (!drag) {
      const node = view.nodeAt(...place);
      front.style.cursor = node >= 0 ? "pointer" : "";
      stage.hover(view.drawing, node, event);
      const code = view.clusterAt(...place, node);
      stage.light(code < 0 ? null : { panel: stage.panels.indexOf(view), code });
      return;
    }
    if (stage.pointer === "brush") {
      brush(place);
      return;
    }
    const [dx, dy] = place.map((value, k) => value - drag.place[k]);
    if (!drag.hasMoved && Math.hypot(dx, dy) < 4) return;
    drag = { place, hasMoved: true };
    if (view.lasso) {
      view.lasso.push(place);
      stage.repaint();
      return;
    }
    view.camera.panX += dx / view.box.width;
    view.camera.panY += dy / view.box.height;
    stage.redraw();
  };

  front.onpointerup = (event) => {
    if (drag && stage.pointer === "brush") stage.liftBrush(view.drawing);
    else if (drag && !drag.hasMoved) stage.click(view.drawing, view.nodeAt(...placeOf(event)));
    else if (view.lasso) stage.select(view.lassoed().map((node) => view.drawing.names[node]));
    drag = view.lasso = null;
    stage.repaint();
  };

  front.onpointercancel = () => (drag = view.lasso = null);

  front.onpointerleave = front.onblur = (event) => {
    stage.hover(view.drawing, -1, event);
    stage.light(null);
  };

  front.onkeydown = ({ key }) => {
    const [step, count] = [{ ArrowRight: 1, ArrowLeft: -1 }[key], view.drawing.names.length];
    const node = stage.hovered?.node ?? stage.selection.within(view.drawing).nodes[0] ?? -1;
    const { left, bottom } = front.getBoundingClientRect();
    if (step) stage.hover(view.drawing, (node + step + count) % count, { clientX: left, clientY: bottom });
    if (key === "Enter" || key === "Escape") stage.click(view.drawing, key === "Enter" ? node : -1);
  };

  front.ondblclick = () => {
    view.camera.reset();
    stage.redraw();
  };

  front.addEventListener(
    "wheel",
    (event) => {
      // Scrolling down over a picture that is zoomed all the way out scrolls the page.
      if (!view.box || (view.camera.zoom === 1 && event.deltaY > 0)) return;
      event.preventDefault();
      const [[x, y], { left, top, width, height }] = [placeOf(event), view.box];
      view.camera.zoomAt((x - left) / width - 0.5, (y - top) / height - 0.5, Math.exp(-event.deltaY / 400));
      stage.redraw();
    },
    { passive: false },
  );
}
