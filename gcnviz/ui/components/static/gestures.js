// On a panel: hover to inspect, click to select, wheel to zoom, drag to pan, double-click to fit.
// With Shift, or the Lasso button, a drag selects what it goes round.
// While a signal is being painted, dragging brushes nodes instead.
const BRUSH_PIXELS = 13;

export function attachGestures(view) {
  const { front, stage } = view;
  let drag = null;

  const brush = (event) => stage.brush(view.nodesNear(event.offsetX, event.offsetY, BRUSH_PIXELS));

  front.onpointerdown = (event) => {
    if (stage.pointer === "brush") brush(event);
    if (stage.pointer === "select" && (event.shiftKey || stage.finder?.isLasso)) view.lasso = [[event.offsetX, event.offsetY]];
    drag = { x: event.offsetX, y: event.offsetY, hasMoved: false };
    front.setPointerCapture(event.pointerId);
  };

  front.onpointermove = (event) => {
    if (!drag) {
      const node = view.nodeAt(event.offsetX, event.offsetY);
      front.style.cursor = node >= 0 ? "pointer" : "";
      stage.hover(view.drawing, node, event);
      const code = view.clusterAt(event.offsetX, event.offsetY, node);
      stage.light(code < 0 ? null : { panel: stage.panels.indexOf(view), code });
      return;
    }
    if (stage.pointer === "brush") {
      brush(event);
      return;
    }
    const [dx, dy] = [event.offsetX - drag.x, event.offsetY - drag.y];
    if (!drag.hasMoved && Math.hypot(dx, dy) < 4) return;
    drag = { x: event.offsetX, y: event.offsetY, hasMoved: true };
    if (view.lasso) {
      view.lasso.push([drag.x, drag.y]);
      stage.repaint();
      return;
    }
    view.camera.panX += dx / view.box.width;
    view.camera.panY += dy / view.box.height;
    stage.redraw();
  };

  front.onpointerup = (event) => {
    if (drag && stage.pointer === "brush") stage.liftBrush(view.drawing);
    else if (drag && !drag.hasMoved) stage.click(view.drawing, view.nodeAt(event.offsetX, event.offsetY));
    else if (view.lasso) stage.select(view.lassoed().map((node) => view.drawing.names[node]));
    drag = view.lasso = null;
  };

  front.onpointercancel = () => (drag = view.lasso = null);
  front.onpointerleave = (event) => {
    stage.hover(view.drawing, -1, event);
    stage.light(null);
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
      const { left, top, width, height } = view.box;
      const [x, y] = [(event.offsetX - left) / width - 0.5, (event.offsetY - top) / height - 0.5];
      view.camera.zoomAt(x, y, Math.exp(-event.deltaY / 400));
      stage.redraw();
    },
    { passive: false },
  );
}
