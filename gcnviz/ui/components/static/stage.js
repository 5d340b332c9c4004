// The stage lays out a Scene (scene.py). A still scene comes with the message, and any other from
// a feed. For a run, its root's data-epoch is the epoch that has been drawn.
import { ChartView } from "./stage/chart.js";
import { readTheme } from "./drawing/colours.js";
import { Dial } from "./stage/dial.js";
import { element, onLayout, resize, setHeight, setText } from "./dom.js";
import { Feed } from "./stage/feed.js";
import { HeatmapView } from "./stage/heatmap.js";
import { showLegend, showTable, showTooltip } from "./drawing/legend.js";
import { PanelView } from "./stage/panel.js";
import { Finder, Selection } from "./stage/selection.js";
import { Transport } from "./stage/transport.js";

const GLIDE_MS = { recolour: 120, morph: 900, slow: 400, longestStep: 1000 };
const REST = { perPaint: 6, leastMs: 20, mostMs: 80 };
// More selected nodes than this are shown by fading the others.
const MOST_HALOS = 12;
// After this long, a selection that Python has not answered is taken for lost.
const PATIENCE_MS = 10_000;

const isSame = (a, b) => a && a.length === b.length && a.every((byte, at) => byte === b[at]);

export class View {
  constructor(parent) {
    Object.assign(this, { panels: [], charts: [], heatmaps: [], drawings: {}, hovered: null });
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
    const parts = [this.problem, this.body, this.tooltip];
    this.root = parent.appendChild(element("div", { className: "stage" }, ...parts));
    onLayout(this.root, () => setHeight(this.root, this.height));
  }

  receive({ message, drawings }) {
    const { selection, answers, pointer, layout, height } = message;
    const [theme, wasMarked] = [readTheme(this.root), this.marks()];
    const look = JSON.stringify([theme, pointer, layout, height]);
    const isNewLook = look !== this.look;
    // Python may still be answering an earlier click or key than the last.
    const isBehind = answers < this.pointed && performance.now() - this.pointed < PATIENCE_MS;
    if (!isBehind) this.selection = new Selection(selection);
    Object.assign(this, { pointer, layout, height, theme, look, brushed: new Set() });
    setHeight(this.root, height);
    if (message.feed) {
      if (isNewLook) this.shownBytes = null;
      this.follow(message);
    } else {
      const morphs = message.scene.panels.some((panel, k) => panel.points || this.scene?.panels[k]?.points);
      this.show(message.scene, drawings, morphs ? GLIDE_MS.morph : GLIDE_MS.recolour);
    }
    this.finder?.update(this);
    if (isNewLook) this.redraw();
    else if (this.marks() !== wasMarked) this.repaint();
  }

  /** What the stage itself adds to the pictures of nodes, as text to compare. */
  marks() {
    return JSON.stringify([this.selection?.names, this.brushed?.size]);
  }

  follow({ feed, dial, transport }) {
    this.isAboutNode = transport?.is_about_node;
    const getFeed = () => this.feed;
    if (!this.feed) {
      if (dial) this.dial = new Dial(getFeed);
      else this.transport = new Transport(transport.speeds, getFeed);
      this.root.prepend((this.dial ?? this.transport).root);
      if (transport?.can_search) this.transport.root.append((this.finder = new Finder(this)).root);
    }
    const isNew = this.feed?.token !== feed;
    this.dial?.configure(dial, isNew);
    if (isNew) this.feed = this.connect(feed, transport?.cursor ?? null);
    this.feed.refresh();
  }

  connect(token, position) {
    return new Feed(token, this, position);
  }

  isOpen(feed) {
    return feed === this.feed && this.root.isConnected;
  }

  /** What a request for a frame has to say of this end. */
  view() {
    return { node: this.selection.names[0], drawings: Object.keys(this.drawings) };
  }

  onFrame({ message: { status, position, scene }, drawings, bytes }, isCurrent) {
    this.transport?.update(status, isCurrent, this.feed);
    this.dial?.showPosition(position);
    this.showProblem(status?.failure || (scene ?? this.scene)?.warning || "");
    if (!scene || isSame(this.shownBytes, bytes)) return;
    // A frame glides for as long as the last one took to come, so slow training moves smoothly too.
    const now = performance.now();
    if (this.feed.replay && scene.epoch === this.scene?.epoch) return;
    const glide = status?.playing || this.feed.replay ? Math.min(now - (this.lastFrame ?? 0), GLIDE_MS.longestStep) : 0;
    this.isSlow = glide > GLIDE_MS.slow;
    this.show(scene, drawings, glide);
    [this.lastFrame, this.shownBytes] = [now, bytes];
  }

  onLost() {
    this.transport?.showPlaying(false);
    this.showProblem("The server did not answer; try again, or reload the page.");
  }

  showProblem(sentence) {
    this.problem.hidden = !sentence;
    setText(this.problem, sentence);
  }

  show(scene, drawings, duration) {
    const known = { ...drawings, ...this.drawings };
    this.drawings = Object.fromEntries(scene.panels.map(({ drawing }) => [drawing, known[drawing]]));
    this.scene = scene;
    if (this.finder) this.holdWords();

    const beside = (scene.panels.length || scene.charts.length) - Number(scene.hero);
    this.grid.classList.toggle("hero", scene.hero);
    this.grid.hidden = !scene.panels.length;
    this.body.style.setProperty("--columns", scene.columns);
    this.body.style.setProperty("--rows", Math.max(Math.ceil(beside / scene.columns), 1));
    this.body.style.setProperty("--figures", Math.max(scene.charts.length + scene.heatmaps.length, 1));
    // The last panel takes what is left of its row.
    this.grid.style.setProperty("--last-span", 1 + ((scene.columns - (beside % scene.columns)) % scene.columns));
    resize(this.panels, scene.panels.length, this.grid, () => new PanelView(this));
    scene.panels.forEach((panel, k) => this.panels[k].update(panel, this.drawings[panel.drawing], duration));

    this.chartBox.hidden = !scene.charts.length && !scene.heatmaps.length && !scene.table.length;
    const isOnlyTable = scene.charts_at === "below" && !scene.charts.length && !scene.heatmaps.length;
    this.body.dataset.charts = !scene.panels.length ? "alone" : isOnlyTable ? "table" : scene.charts_at;
    if (this.finder) this.finder.root.hidden = !scene.panels.length;
    resize(this.charts, scene.charts.length, this.chartBox, () => new ChartView(this));
    scene.charts.forEach((chart, k) => this.charts[k].update(chart));
    resize(this.heatmaps, scene.heatmaps.length, this.chartBox, () => new HeatmapView(this));
    scene.heatmaps.forEach((heatmap, k) => this.heatmaps[k].update(heatmap));

    setText(this.footnote, scene.footnote);
    showLegend(this.legend, this.panels, this.theme);
    showTable(this.table, scene.table, scene.table_nodes, (name) => this.select([name]));
    setText(this.readout, scene.readout);
    this.refreshTooltip();
    this.requestDraw();
  }

  /** The words keep their greatest height, or the pictures would jump with each node's legend. */
  holdWords() {
    const shape = `${this.scene.charts_at} ${this.scene.panels.length} ${this.root.offsetWidth}`;
    this.words.style.minHeight = shape === this.shape ? getComputedStyle(this.words).height : "";
    this.shape = shape;
  }

  get views() {
    return [...this.panels, ...this.charts, ...this.heatmaps];
  }

  redraw() {
    for (const view of this.views) view.moved();
  }

  requestDraw() {
    this.pendingDraw ??= requestAnimationFrame(() => {
      this.pendingDraw = null;
      const now = performance.now();
      const isMoving = this.views.map((view) => view.draw(now)).includes(true);
      if (this.transport && this.scene && this.panels.every((view) => view.shown)) {
        if (this.root.dataset.epoch !== String(this.scene.epoch)) this.root.dataset.epoch = this.scene.epoch;
        this.transport.showEpoch(this.scene.epoch);
      }
      if (isMoving && this.isSlow) this.drawAfterRest(now);
      else if (isMoving) this.requestDraw();
    });
  }

  /** A busy server may be on this very machine, so a slow glide rests far longer than it paints. */
  drawAfterRest(began) {
    clearTimeout(this.resting);
    // The first timer fires once the browser has painted.
    this.resting = setTimeout(() => {
      const rest = Math.min(Math.max(REST.perPaint * (performance.now() - began), REST.leastMs), REST.mostMs);
      this.resting = setTimeout(() => this.requestDraw(), rest);
    });
  }

  /** The numbers of the selected and the hovered node in a drawing. */
  highlighted(drawing) {
    const { nodes } = this.selection.within(drawing);
    const hovered = this.hovered?.key === drawing.key ? [this.hovered.node] : [];
    const showsSelection = (this.pointer === "select" || this.finder) && nodes.length <= MOST_HALOS;
    return [...(showsSelection ? nodes : []), ...hovered, ...this.brushed];
  }

  /** Light the members of one cluster of one panel, or with null let all nodes show. */
  light(cluster) {
    if (JSON.stringify(cluster) === JSON.stringify(this.lit ?? null)) return;
    this.lit = cluster;
    this.repaint();
  }

  /** Whether each node of a drawing is lit, or null if none is. */
  litNodes(drawing) {
    const panel = this.scene.panels[this.lit?.panel];
    if (panel?.drawing === drawing.key) return panel.paint.codes?.map((code) => code === this.lit.code);
    const { nodes, mask } = this.selection.within(drawing);
    return this.pointer === "select" && nodes.length > MOST_HALOS ? mask : null;
  }

  hover(drawing, node, { clientX, clientY }) {
    const hasChanged = node !== (this.hovered?.node ?? -1);
    this.hovered = node < 0 ? null : { key: drawing.key, node };
    this.refreshTooltip();
    const { left, top, width } = this.root.getBoundingClientRect();
    const flips = clientX - left > width - this.tooltip.offsetWidth - 20;
    this.tooltip.style.left = `${clientX - left + (flips ? -14 - this.tooltip.offsetWidth : 14)}px`;
    this.tooltip.style.top = `${Math.max(clientY - top - this.tooltip.offsetHeight - 6, 0)}px`;
    if (hasChanged) this.repaint();
  }

  click(drawing, node) {
    this.select(node < 0 ? [] : [drawing.names[node]]);
  }

  /** A search selects, whatever pointing at a node does in this view. */
  select(names, { isSearch = false } = {}) {
    if (this.pointer === "select" && JSON.stringify(names) === JSON.stringify(this.selection.names)) return;
    this.selection = new Selection(names);
    this.finder?.update(this);
    this.repaint();
    if (this.isAboutNode) this.feed.refresh();
    this.point(names, isSearch);
  }

  point(names, isSearch = false) {
    this.pointed = Math.ceil(performance.now());
    this.send({ names, is_search: isSearch, at: this.pointed });
  }

  brush(nodes) {
    for (const node of nodes) this.brushed.add(node);
    this.repaint();
  }

  liftBrush(drawing) {
    this.point([...this.brushed].map((node) => drawing.names[node]));
  }

  repaint() {
    for (const view of this.panels) view.isStale = true;
    this.requestDraw();
  }

  refreshTooltip() {
    const drawing = this.drawings[this.hovered?.key];
    this.tooltip.hidden = !drawing;
    if (drawing) showTooltip(this.tooltip, drawing, this.hovered.node, this.scene.panels, this.theme);
  }
}
