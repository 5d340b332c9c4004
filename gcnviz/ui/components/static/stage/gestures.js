// On a panel: hover to inspect, click to select, wheel to zoom, drag to pan, double-click to fit.
// With Shift, or the Lasso button, a drag selects what it goes round. While a signal is being
// painted, it brushes nodes instead. The arrow keys go through the nodes, and Enter clicks one.
/** @import { Place } from "../dom.js" */
/** @import { PanelView } from "./panel.js" */
import { placeOf } from "../dom.js";

const BRUSH_PIXELS = 13;
const LEAST_DRAG_PIXELS = 4;

/** @param {PanelView} view */
export function attachGestures(view) {
  const { front, stage } = view;
  /** @type {{ place: Place, hasMoved: boolean } | null} */
  let drag = null;
  /**
   * A busy browser reports few places of a stroke, so the brush covers the line between them.
   * @param {Place} from @param {Place} to
   */
  const brush = (from, to) => {
    const steps = Math.max(Math.ceil((2 * Math.hypot(to[0] - from[0], to[1] - from[1])) / BRUSH_PIXELS), 1);
    const nodes = Array.from({ length: steps }, (_, k) => (k + 1) / steps).flatMap((share) =>
      view.nodesNear([from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])], BRUSH_PIXELS),
    );
    stage.brush(nodes.map((node) => view.drawing.names[node]));
  };
  const endDrag = () => {
    drag = null;
    view.lasso = null;
  };

  front.onpointerdown = (event) => {
    const place = placeOf(event);
    if (stage.pointer === "brush") brush(place, place);
    if (stage.pointer === "select" && (event.shiftKey || stage.finder?.isLasso)) view.lasso = [place];
    drag = { place, hasMoved: false };
    front.setPointerCapture(event.pointerId);
  };

  front.onpointermove = (event) => {
    const place = placeOf(event);
    if (!drag) {
      const node = view.nodeAt(place);
      front.style.cursor = node >= 0 ? "pointer" : "";
      stage.hover(view.drawing, node);
      stage.moveTooltip(event.clientX, event.clientY);
      const code = view.clusterAt(place, node);
      stage.light(code < 0 ? null : { panel: stage.panels.indexOf(view), code });
      return;
    }
    if (stage.pointer === "brush") {
      brush(drag.place, place);
      drag.place = place;
      return;
    }
    const dx = place[0] - drag.place[0];
    const dy = place[1] - drag.place[1];
    if (!drag.hasMoved && Math.hypot(dx, dy) < LEAST_DRAG_PIXELS) return;
    drag = { place, hasMoved: true };
    if (view.lasso) {
      view.lasso.push(place);
      stage.repaint();
    } else if (view.placed) {
      view.camera.panX += dx / view.placed.box.width;
      view.camera.panY += dy / view.placed.box.height;
      stage.followCamera(view.camera);
    }
  };

  front.onpointerup = (event) => {
    if (drag && stage.pointer === "brush") stage.liftBrush();
    else if (drag && !drag.hasMoved) stage.click(view, view.nodeAt(placeOf(event)));
    else if (view.lasso) stage.select(view.namesInside(view.lasso));
    const wasPan = drag?.hasMoved && !view.lasso && stage.pointer !== "brush";
    endDrag();
    if (!wasPan) stage.repaint();
  };

  front.onpointercancel = () => {
    stage.liftBrush();
    endDrag();
  };

  front.onpointerleave = front.onblur = () => {
    stage.hover(view.drawing, -1);
    stage.light(null);
  };

  front.onkeydown = ({ key }) => {
    const node = stage.hovered?.node ?? stage.selection.within(view.drawing).nodes[0] ?? -1;
    if (key === "Enter") stage.click(view, node);
    if (key === "Escape") stage.click(view, -1);
    if (key === "ArrowRight" || key === "ArrowLeft") {
      const step = key === "ArrowRight" ? 1 : -1;
      const count = view.drawing.names.length;
      const { left, bottom } = front.getBoundingClientRect();
      stage.hover(view.drawing, (node + step + count) % count);
      stage.moveTooltip(left, bottom);
    }
  };

  front.ondblclick = () => {
    view.camera.reset();
    stage.followCamera(view.camera);
  };

  front.addEventListener(
    "wheel",
    (event) => {
      // Scrolling down over a picture that is zoomed all the way out scrolls the page.
      if (!view.placed || (view.camera.zoom === 1 && event.deltaY > 0)) return;
      event.preventDefault();
      const [x, y] = placeOf(event);
      const { left, top, width, height } = view.placed.box;
      view.camera.zoomAt((x - left) / width - 0.5, (y - top) / height - 0.5, Math.exp(-event.deltaY / 400));
      stage.followCamera(view.camera);
    },
    { passive: false },
  );
}
