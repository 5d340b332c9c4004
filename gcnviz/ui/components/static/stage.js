// The stage lays out a Scene (scene.py). A still scene comes with the message, and any other from
// a feed. For a run, its root's data-epoch is the epoch that has been drawn.
/** @import { Answer, Listener } from "./stage/feed.js" */
/** @import { Drawings, Packet } from "./wire.js" */
import { element, matchViews, onLayout, setHeight, setText } from "./dom.js";
import { isByClass, readTheme } from "./drawing/colours.js";
import { legendEntries } from "./drawing/legend.js";
import { clamp } from "./numbers.js";
import { ChartView } from "./stage/chart.js";
import { Dial } from "./stage/dial.js";
import { Feed } from "./stage/feed.js";
import { HeatmapView } from "./stage/heatmap.js";
import { PanelView } from "./stage/panel.js";
import { Finder, Selection } from "./stage/selection.js";
import { Transport } from "./stage/transport.js";
import { showLegend, showTable, showTooltip } from "./stage/words.js";

/** @typedef {{ panel: number, code: number }} Cluster One class of one panel. */

const GLIDE_MS = { recolour: 120, morph: 900, slow: 400, longestStep: 1000 };
const REST = { perPaint: 6, leastMs: 20, mostMs: 80 };
// More selected nodes than this are shown by fading the others.
const MOST_HALOS = 12;
// After this long, a selection that Python has not answered is taken for lost.
const PATIENCE_MS = 10_000;

/** @param {Uint8Array | null} a @param {Uint8Array | null} b */
const isSame = (a, b) => a && b && a.length === b.length && a.every((byte, at) => byte === b[at]);

/** The arrangement in stage.css that a scene's charts take. @param {Py.Scene} scene */
function chartsArrangement({ panels, charts, heatmaps, charts_at }) {
  if (!panels.length) return "alone";
  if (charts_at === "below" && !charts.length && !heatmaps.length) return "table";
  return charts_at;
}

export class View {
  /** Set by mount.js. @type {(event: Py.PointEvent) => void} */
  send = () => {};

  // What Python has asked for.
  /** @type {Py.StageMessage["pointer"]} */
  pointer = "select";
  layout = 0;
  /** @type {number | null} */
  height = null;
  /** The three above and the theme, as text to compare. */
  look = "";
  isAboutNode = false;
  /** @type {Py.Scene | null} */
  scene = null;
  /** @type {Drawings} */
  drawings = {};

  // The parts.
  /** @type {PanelView[]} */
  panels = [];
  /** @type {ChartView[]} */
  charts = [];
  /** @type {HeatmapView[]} */
  heatmaps = [];
  /** @type {Feed | null} */
  feed = null;
  /** @type {Transport | null} */
  transport = null;
  /** @type {Dial | null} */
  dial = null;
  /** @type {Finder | null} */
  finder = null;

  // What the user is pointing at.
  selection = new Selection([]);
  /** @type {{ key: Py.DrawingKey, node: number } | null} */
  hovered = null;
  /** @type {Cluster | null} */
  lit = null;
  /** @type {Set<number>} */
  brushed = new Set();
  pointedAt = -Infinity;

  // The pace of drawing.
  /** @type {Uint8Array | null} */
  shownBytes = null;
  lastFrameAt = 0;
  isSlow = false;
  isDrawPending = false;
  restTimer = 0;
  /** What the height of the words is being held for. */
  heldShape = "";

  /** @param {ParentNode} parent @param {typeof Feed} FeedKind A saved page has its own, which needs no server. */
  constructor(parent, FeedKind = Feed) {
    this.FeedKind = FeedKind;
    this.problem = element("p", { className: "problem", role: "alert", hidden: true });
    this.grid = element("div", { className: "panels" });
    this.legend = element("div", { className: "legend" });
    this.readout = element("b", { className: "readout" });
    this.footnote = element("span", { className: "footnote" });
    this.table = element("table", { hidden: true });
    this.chartBox = element("div", { className: "charts", hidden: true }, this.table);
    this.tooltip = element("div", { className: "tooltip", role: "tooltip", hidden: true });
    this.words = element("div", { className: "words" }, this.legend, this.readout, this.footnote);
    const pictures = element("div", { className: "pictures" }, this.grid, this.words);
    this.body = element("div", { className: "body" }, pictures, this.chartBox);
    this.root = parent.appendChild(element("div", { className: "stage" }, this.problem, this.body, this.tooltip));
    this.theme = readTheme(this.root);
    onLayout(this.root, () => setHeight(this.root, this.height));
  }

  /** @param {Packet<Py.StageMessage>} packet */
  receive({ message, drawings }) {
    const { selection, answers, pointer, layout, height, feed, scene } = message;
    const marksBefore = this.marks();
    this.theme = readTheme(this.root);
    this.pointer = pointer;
    this.layout = layout;
    this.height = height;
    const look = JSON.stringify([this.theme, pointer, layout, height]);
    const isNewLook = look !== this.look;
    this.look = look;
    // Python may still be answering an earlier click or key than the last.
    const isBehind = answers < this.pointedAt && performance.now() - this.pointedAt < PATIENCE_MS;
    if (!isBehind) this.selection = new Selection(selection);
    this.brushed.clear();
    setHeight(this.root, height);
    if (feed) {
      if (isNewLook) this.shownBytes = null;
      this.follow(feed, message);
    } else if (scene) {
      const morphs = scene.panels.some((panel, k) => panel.points || this.scene?.panels[k]?.points);
      this.show(scene, drawings, morphs ? GLIDE_MS.morph : GLIDE_MS.recolour);
    }
    this.finder?.update(this);
    if (isNewLook) this.redraw();
    else if (this.marks() !== marksBefore) this.repaint();
  }

  /** What the stage itself adds to the pictures of nodes, as text to compare. */
  marks() {
    return JSON.stringify([this.selection.names, this.brushed.size]);
  }

  /** @param {string} token @param {Py.StageMessage} message */
  follow(token, { dial, transport }) {
    this.isAboutNode = Boolean(transport?.is_about_node);
    const feed = this.feed?.token === token ? this.feed : new this.FeedKind(token, this, transport?.cursor ?? null);
    if (!this.feed) this.addControls(feed, dial, transport);
    if (dial) this.dial?.configure(dial, feed !== this.feed);
    for (const owner of [this, this.dial, this.transport]) if (owner) owner.feed = feed;
    feed.refresh();
  }

  /** @param {Feed} feed @param {Py.DialState | null} dial @param {Py.TransportState | null} transport */
  addControls(feed, dial, transport) {
    if (dial) {
      this.dial = new Dial(dial, feed);
      this.root.prepend(this.dial.root);
    } else if (transport) {
      this.transport = new Transport(transport.speeds, feed);
      this.root.prepend(this.transport.root);
      if (!transport.can_search) return;
      this.finder = new Finder(this);
      this.transport.root.append(this.finder.root);
    }
  }

  /** @param {Feed} feed */
  isOpen(feed) {
    return feed === this.feed && this.root.isConnected;
  }

  /**
   * The selected node and the drawings that are here, which go with each request for a frame.
   * @type {Listener["view"]}
   */
  view() {
    return { node: this.selection.names[0], drawings: Object.keys(this.drawings) };
  }

  /** @param {Answer} answer @param {boolean} isCurrent */
  onFrame({ message: { status, position, scene }, drawings, bytes }, isCurrent) {
    if (status) this.transport?.update(status, isCurrent);
    if (position !== null) this.dial?.showPosition(position);
    this.showProblem(status?.failure || (scene ?? this.scene)?.warning || "");
    if (!scene || isSame(this.shownBytes, bytes)) return;
    const isReplaying = Boolean(this.feed?.replay);
    if (isReplaying && scene.epoch === this.scene?.epoch) return;
    // A frame glides for as long as the last one took to come, so slow training moves smoothly too.
    const now = performance.now();
    const glide = status?.playing || isReplaying ? Math.min(now - this.lastFrameAt, GLIDE_MS.longestStep) : 0;
    this.isSlow = glide > GLIDE_MS.slow;
    this.show(scene, drawings, glide);
    this.lastFrameAt = now;
    this.shownBytes = bytes;
  }

  onLost() {
    this.transport?.showPlaying(false);
    this.showProblem("The server did not answer; try again, or reload the page.");
  }

  /** @param {string} sentence */
  showProblem(sentence) {
    this.problem.hidden = !sentence;
    setText(this.problem, sentence);
  }

  /** @param {Py.Scene} scene @param {Drawings} drawings @param {number} duration Of the glide, in milliseconds. */
  show(scene, drawings, duration) {
    const known = { ...drawings, ...this.drawings };
    this.drawings = Object.fromEntries(scene.panels.map(({ drawing }) => [drawing, known[drawing]]));
    this.scene = scene;
    if (this.finder) this.holdWords(scene);
    this.arrange(scene);

    matchViews(this.panels, scene.panels, this.grid, (panel) => new PanelView(this, panel, known[panel.drawing]));
    for (const [k, panel] of scene.panels.entries()) this.panels[k].update(panel, known[panel.drawing], duration);
    matchViews(this.charts, scene.charts, this.chartBox, (chart) => new ChartView(this, chart));
    for (const [k, chart] of scene.charts.entries()) this.charts[k].update(chart);
    matchViews(this.heatmaps, scene.heatmaps, this.chartBox, (heatmap) => new HeatmapView(this, heatmap));
    for (const [k, heatmap] of scene.heatmaps.entries()) this.heatmaps[k].update(heatmap);

    setText(this.footnote, scene.footnote);
    showLegend(this.legend, legendEntries(this.panels, this.theme));
    showTable(this.table, scene, (name) => this.select([name]));
    setText(this.readout, scene.readout);
    this.refreshTooltip();
    this.requestDraw();
  }

  /** Tell stage.css the shape of the scene. @param {Py.Scene} scene */
  arrange(scene) {
    const { panels, charts, heatmaps, columns, hero } = scene;
    const pictures = panels.length || charts.length;
    const cells = hero ? pictures - 1 : pictures;
    const figures = charts.length + heatmaps.length;
    this.grid.classList.toggle("hero", hero);
    this.grid.hidden = !panels.length;
    this.body.style.setProperty("--columns", String(columns));
    this.body.style.setProperty("--rows", String(Math.max(Math.ceil(cells / columns), 1)));
    this.body.style.setProperty("--figures", String(Math.max(figures, 1)));
    // The last panel takes what is left of its row.
    const spareCells = (columns - (cells % columns)) % columns;
    this.grid.style.setProperty("--last-span", String(1 + spareCells));
    this.chartBox.hidden = !figures && !scene.table.length;
    this.body.dataset.charts = chartsArrangement(scene);
    if (this.finder) this.finder.root.hidden = !panels.length;
  }

  /**
   * The words keep their greatest height, or the pictures would jump with each node's legend.
   * @param {Py.Scene} scene
   */
  holdWords(scene) {
    const shape = `${scene.charts_at} ${scene.panels.length} ${this.root.offsetWidth}`;
    this.words.style.minHeight = shape === this.heldShape ? getComputedStyle(this.words).height : "";
    this.heldShape = shape;
  }

  get views() {
    return [...this.panels, ...this.charts, ...this.heatmaps];
  }

  /** Draw everything again. */
  redraw() {
    for (const view of this.views) view.moved();
  }

  /** Draw the nodes again, over the edges that are there. */
  repaint() {
    for (const view of this.panels) view.isStale = true;
    this.requestDraw();
  }

  requestDraw() {
    if (this.isDrawPending) return;
    this.isDrawPending = true;
    requestAnimationFrame(() => {
      this.isDrawPending = false;
      const now = performance.now();
      const isMoving = this.views.map((view) => view.draw(now)).includes(true);
      if (this.transport && this.scene && this.panels.every((view) => view.shown)) {
        const epoch = String(this.scene.epoch);
        if (this.root.dataset.epoch !== epoch) this.root.dataset.epoch = epoch;
        this.transport.showEpoch(this.scene.epoch);
      }
      if (isMoving && this.isSlow) this.drawAfterRest(now);
      else if (isMoving) this.requestDraw();
    });
  }

  /**
   * A busy server may be on this very machine, so a slow glide rests far longer than it paints.
   * @param {number} began
   */
  drawAfterRest(began) {
    clearTimeout(this.restTimer);
    // The first timer fires once the browser has painted.
    this.restTimer = setTimeout(() => {
      const rest = clamp(REST.perPaint * (performance.now() - began), REST.leastMs, REST.mostMs);
      this.restTimer = setTimeout(() => this.requestDraw(), rest);
    });
  }

  /** The numbers of the selected, hovered and brushed nodes in a drawing. @param {Py.Drawing} drawing */
  highlighted(drawing) {
    const { nodes } = this.selection.within(drawing);
    const hovered = this.hovered?.key === drawing.key ? [this.hovered.node] : [];
    const showsSelection = (this.pointer === "select" || this.finder) && nodes.length <= MOST_HALOS;
    return [...(showsSelection ? nodes : []), ...hovered, ...this.brushed];
  }

  /** Light the members of one cluster, or with null let all nodes show. @param {Cluster | null} cluster */
  light(cluster) {
    if (JSON.stringify(cluster) === JSON.stringify(this.lit)) return;
    this.lit = cluster;
    this.repaint();
  }

  /** A mask that is 1 at each lit node of a drawing, or null if none is lit. @param {Py.Drawing} drawing */
  litNodes(drawing) {
    const { lit } = this;
    const panel = lit && this.scene?.panels[lit.panel];
    if (lit && panel?.drawing === drawing.key) {
      return isByClass(panel.paint) ? panel.paint.codes.map((code) => (code === lit.code ? 1 : 0)) : null;
    }
    const { nodes, mask } = this.selection.within(drawing);
    return this.pointer === "select" && nodes.length > MOST_HALOS ? mask : null;
  }

  /** @param {Py.Drawing} drawing @param {number} node −1 for none. */
  hover(drawing, node) {
    const hasChanged = node !== (this.hovered?.node ?? -1);
    this.hovered = node < 0 ? null : { key: drawing.key, node };
    this.refreshTooltip();
    if (hasChanged) this.repaint();
  }

  /** Put the tooltip above a place in the window, on the side that has room. @param {number} x @param {number} y */
  moveTooltip(x, y) {
    const { left, top, width } = this.root.getBoundingClientRect();
    const flips = x - left > width - this.tooltip.offsetWidth - 20;
    this.tooltip.style.left = `${x - left + (flips ? -14 - this.tooltip.offsetWidth : 14)}px`;
    this.tooltip.style.top = `${Math.max(y - top - this.tooltip.offsetHeight - 6, 0)}px`;
  }

  refreshTooltip() {
    const { hovered, scene } = this;
    const drawing = hovered && this.drawings[hovered.key];
    this.tooltip.hidden = !drawing;
    if (drawing && scene) showTooltip(this.tooltip, drawing, hovered.node, scene.panels, this.theme);
  }

  /** @param {Py.Drawing} drawing @param {number} node −1 for none. */
  click(drawing, node) {
    this.select(node < 0 ? [] : [drawing.names[node]]);
  }

  /** A search selects, whatever pointing at a node does in this view. @param {string[]} names */
  select(names, { isSearch = false } = {}) {
    if (this.pointer === "select" && this.selection.is(names)) return;
    this.selection = new Selection(names);
    this.finder?.update(this);
    this.repaint();
    if (this.isAboutNode) this.feed?.refresh();
    this.point(names, isSearch);
  }

  /** @param {string[]} names */
  point(names, isSearch = false) {
    this.pointedAt = Math.ceil(performance.now());
    this.send({ names, is_search: isSearch, at: this.pointedAt });
  }

  /** @param {number[]} nodes */
  brush(nodes) {
    for (const node of nodes) this.brushed.add(node);
    this.repaint();
  }

  /** @param {Py.Drawing} drawing */
  liftBrush(drawing) {
    this.point([...this.brushed].map((node) => drawing.names[node]));
  }
}
