// The stage shows a Scene (scene.py), or two side by side, and keeps what is being pointed at. A
// still scene comes with the message, and any other from a feed. For a run, its root's data-epoch
// is the epoch that has been drawn. It is busy until a feed has answered, and while a map settles.
/** @import { Camera } from "./stage/camera.js" */
/** @import { Answer, Listener } from "./stage/feed.js" */
/** @import { PanelView } from "./stage/panel.js" */
/** @import { Drawings, Packet } from "./wire.js" */
import { element, matchViews, onLayout, setHeight, setText } from "./dom.js";
import { isByClass, readTheme } from "./drawing/colours.js";
import { clamp } from "./numbers.js";
import { Dial } from "./stage/dial.js";
import { Feed } from "./stage/feed.js";
import { Outbox } from "./stage/outbox.js";
import { Recovery } from "./stage/recovery.js";
import { SceneView } from "./stage/scene_view.js";
import { Finder, Selection } from "./stage/selection.js";
import { Transport } from "./stage/transport.js";
import { showLines, showTooltip } from "./stage/words.js";

/** @typedef {{ panel: number, code: number }} Cluster One class of one panel. */

const GLIDE_MS = { recolour: 120, morph: 900, slow: 400, longestStep: 1000 };
const REST = { perPaint: 6, leastMs: 20, mostMs: 80 };
// More selected nodes than this are shown by fading the others.
const MOST_HALOS = 12;
// A slider that has not moved for this long has come to rest.
const SETTLING_MS = 200;

/** @param {Uint8Array | null} a @param {Uint8Array | null} b */
const isSame = (a, b) => a && b && a.length === b.length && a.every((byte, at) => byte === b[at]);

export class View {
  /** Set by mount.js. @type {(event: Py.StageEvent) => void} */
  send = () => {};
  outbox = new Outbox((event) => this.send(event));
  recovery = new Recovery(() => {
    if (this.root.isConnected) this.outbox.send();
    return this.root.isConnected;
  });

  // What Python has asked for.
  /** @type {Py.StageMessage["pointer"]} */
  pointer = "select";
  layout = 0;
  /** @type {number | null} */
  height = null;
  /** The three above and the theme, as text to compare. */
  look = "";
  isAboutNode = false;
  reportsRest = false;
  /** @type {Py.Scene | null} */
  scene = null;
  /** @type {Drawings} */
  drawings = {};

  // The parts.
  /** @type {SceneView[]} */
  sides = [];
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
  /** The names under the stroke that is being made. @type {Set<string>} */
  stroke = new Set();
  /** Those, and the names under the strokes that Python has yet to answer. */
  brushed = new Selection([]);

  // The pace of drawing.
  /** @type {Uint8Array | null} */
  shownBytes = null;
  awaitsFirstFrame = false;
  lastFrameAt = 0;
  isSlow = false;
  isDrawPending = false;
  restTimer = 0;
  /** The sliders as the page last knew them, as text to compare. @type {string | null} */
  reported = null;
  reportTimer = 0;

  /** @param {ParentNode} parent @param {typeof Feed} FeedKind A saved page has its own, which needs no server. */
  constructor(parent, FeedKind = Feed) {
    this.FeedKind = FeedKind;
    this.hasServer = FeedKind === Feed;
    this.problem = element("p", { className: "problem", role: "alert", hidden: true });
    this.scenes = element("div", { className: "scenes" });
    this.tooltip = element("div", { className: "tooltip", role: "tooltip", hidden: true });
    this.root = parent.appendChild(element("div", { className: "stage" }, this.problem, this.scenes, this.tooltip));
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
    // Python may still be answering an earlier click, key or stroke than the last.
    this.outbox.acknowledge(answers);
    if (!this.outbox.selection) this.selection = new Selection(selection);
    this.noteBrushed();
    setHeight(this.root, height);
    if (feed) {
      if (isNewLook) this.shownBytes = null;
      this.follow(feed, message);
    } else if (scene) {
      const morphs = scene.panels.some((panel, k) => panel.points || this.scene?.panels[k]?.points);
      this.show(scene, drawings, morphs ? GLIDE_MS.morph : GLIDE_MS.recolour);
    }
    for (const controls of [this.transport, this.dial])
      controls?.root.toggleAttribute("hidden", message.hides_controls);
    this.finder?.update(this);
    if (isNewLook) for (const view of this.views) view.moved();
    else if (this.marks() !== marksBefore) this.repaint();
  }

  /** What the stage itself adds to the pictures of nodes, as text to compare. */
  marks() {
    return JSON.stringify([this.selection.names, this.brushed.names.length]);
  }

  /** @param {string} token @param {Py.StageMessage} message */
  follow(token, { dial, transport }) {
    this.isAboutNode = Boolean(transport?.is_about_node);
    this.reportsRest = Boolean(transport?.reports_rest);
    if (!this.feed) this.addControls(dial, transport);
    const isNewFeed = this.feed?.token !== token;
    if (isNewFeed || !this.feed) this.feed = new this.FeedKind(token, this);
    if (dial) this.dial?.configure(dial, isNewFeed);
    if (isNewFeed) {
      this.reported = null;
      this.awaitsFirstFrame = true;
      this.showBusy();
    }
    const wasPlaying = this.recovery.end();
    if (wasPlaying && !isNewFeed) this.feed.command({ action: "resume" });
    else this.feed.refresh();
  }

  showBusy() {
    const isBusy = String(this.awaitsFirstFrame || Boolean(this.scene?.is_settling));
    if (this.root.ariaBusy !== isBusy) this.root.ariaBusy = isBusy;
  }

  /** The stage stops being busy with the next drawing, even if the answer brought no new scene. */
  noteAnswer() {
    if (this.awaitsFirstFrame) this.requestDraw();
    this.awaitsFirstFrame = false;
  }

  /** @param {Py.DialState | null} dial @param {Py.TransportState | null} transport */
  addControls(dial, transport) {
    if (dial) {
      this.dial = new Dial(this, dial);
      this.root.prepend(this.dial.root);
      this.root.append(this.dial.strip);
    } else if (transport) {
      this.transport = new Transport(this, transport.speeds);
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
   * The selected nodes and the drawings that are here, which go with each request for a frame.
   * @type {Listener["view"]}
   */
  view() {
    return { selected: this.selection.names.slice(0, 2), drawings: Object.keys(this.drawings) };
  }

  /** @param {Answer} answer @param {boolean} isCurrent */
  onFrame({ message: { status, position, scene }, drawings, bytes }, isCurrent) {
    this.noteAnswer();
    if (status?.playing || scene?.is_settling) dispatchEvent(new Event("moving"));
    if (status) this.transport?.update(status, isCurrent);
    if (position !== null) this.dial?.showPosition(position, isCurrent);
    const epoch = this.reportsRest && !status?.playing ? status?.cursor : null;
    const threshold = (scene ?? this.scene)?.charts.find(({ thresholds }) => thresholds)?.thresholds?.now;
    this.reportAtRest(JSON.stringify([position, status?.speed, epoch, status?.script?.contents, threshold]));
    this.showProblem(status?.problem || (scene ?? this.scene)?.warning || "");
    if (!scene || isSame(this.shownBytes, bytes)) return;
    const isReplaying = Boolean(this.feed?.replay);
    if (isReplaying && scene.epoch === this.scene?.epoch) return;
    // A frame glides for as long as the last one took to come, so slow training moves smoothly too.
    const now = performance.now();
    const isMoving = status?.playing || isReplaying || this.scene?.is_settling;
    let glide = isMoving ? Math.min(now - this.lastFrameAt, GLIDE_MS.longestStep) : 0;
    this.isSlow = glide > GLIDE_MS.slow;
    const [wayBefore, wayNow] = [this.scene, scene].map((each) => String(each?.ways ?? ""));
    if (!isMoving && wayBefore && wayNow && wayBefore !== wayNow) glide = GLIDE_MS.morph;
    this.show(scene, drawings, glide);
    this.lastFrameAt = now;
    this.shownBytes = bytes;
  }

  /**
   * A slider moves without running the page, whose address and exports have to follow it.
   * @param {string} sliders
   */
  reportAtRest(sliders) {
    if (sliders === this.reported) return;
    clearTimeout(this.reportTimer);
    if (this.reported !== null) this.reportTimer = setTimeout(() => this.outbox.send(), SETTLING_MS);
    this.reported = sliders;
  }

  onLost() {
    this.noteAnswer();
    this.showProblem("The server does not answer. This page will go on by itself when it does.");
    this.recovery.begin(Boolean(this.transport?.isPlaying));
  }

  /** @param {string} sentence */
  showProblem(sentence) {
    this.problem.hidden = !sentence;
    setText(this.problem, sentence);
  }

  /** @param {Py.Scene} scene @param {Drawings} drawings @param {number} duration Of the glide, in milliseconds. */
  show(scene, drawings, duration) {
    const known = { ...drawings, ...this.drawings };
    const sides = scene.beside ? [scene, scene.beside] : [scene];
    const keys = sides.flatMap(({ searched, panels }) => [searched, ...panels.map(({ drawing }) => drawing)]);
    this.drawings = Object.fromEntries(keys.filter((key) => key !== null).map((key) => [key, known[key]]));
    this.scene = scene;
    this.scenes.classList.toggle("pair", sides.length > 1);
    matchViews(this.sides, sides, this.scenes, () => new SceneView(this));
    for (const [k, side] of sides.entries()) this.sides[k].update(side, known, duration);
    this.finder?.offer(scene.panels.length > 0);
    if (this.hovered) this.refreshTooltip();
    this.requestDraw();
  }

  /** The names that the search box goes through. */
  get searched() {
    const key = this.scene?.searched ?? this.scene?.panels[0]?.drawing;
    return key ? this.drawings[key].names : [];
  }

  get panels() {
    return this.sides.flatMap(({ panels }) => panels);
  }

  get views() {
    return this.sides.flatMap(({ views }) => views);
  }

  /** @param {Camera} camera One that has been panned or zoomed. */
  followCamera(camera) {
    if (this.hovered) this.hover(this.drawings[this.hovered.key], -1);
    for (const view of this.panels) if (view.camera === camera) view.followCamera();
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
      this.showBusy();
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

  /** Whether a click on a node selects it. */
  get selects() {
    return this.pointer === "select" || this.pointer === "focus";
  }

  /** The numbers of the selected, hovered and brushed nodes in a drawing. @param {Py.Drawing} drawing */
  highlighted(drawing) {
    const { nodes } = this.selection.within(drawing);
    const hovered = this.hovered?.key === drawing.key ? [this.hovered.node] : [];
    const showsSelection = this.selects && nodes.length <= MOST_HALOS;
    return [...(showsSelection ? nodes : []), ...hovered, ...this.brushed.within(drawing).nodes];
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
    return this.selects && nodes.length > MOST_HALOS ? mask : null;
  }

  /** @param {Py.Drawing} drawing @param {number} node −1 for none. */
  hover(drawing, node) {
    const hasChanged = node !== (this.hovered?.node ?? -1);
    this.hovered = node < 0 ? null : { key: drawing.key, node };
    this.refreshTooltip();
    if (hasChanged) this.repaint();
  }

  /** Show a chart's values in the tooltip, or with no lines hide it. @param {string[]} lines */
  quote(lines) {
    this.hovered = null;
    this.tooltip.hidden = !lines.length;
    showLines(this.tooltip, lines);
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
    if (drawing && scene) showTooltip(this.tooltip, drawing, hovered.node, scene, this.theme);
  }

  /** @param {PanelView} view @param {number} node −1 for none. */
  click({ drawing, panel }, node) {
    const names = node < 0 ? [] : [drawing.names[node]];
    const picks = panel.picks || !this.selects;
    if (picks && names.length) this.outbox.pick(names);
    else if (!picks) this.select(names);
  }

  /** A view that cannot do without a node keeps the one that it has. @param {string[]} names */
  select(names) {
    if (this.selection.is(names) || (this.pointer === "focus" && !names.length)) return;
    this.selection = new Selection(names);
    this.finder?.update(this);
    this.repaint();
    if (this.isAboutNode) this.feed?.refresh();
    this.outbox.select(names);
  }

  /** @param {string[]} names */
  brush(names) {
    for (const name of names) this.stroke.add(name);
    this.noteBrushed();
    this.repaint();
  }

  liftBrush() {
    if (this.stroke.size) this.outbox.pick([...this.stroke]);
    this.stroke.clear();
  }

  noteBrushed() {
    const unanswered = this.pointer === "brush" ? this.outbox.picks.flatMap(([, names]) => names) : [];
    this.brushed = new Selection([...unanswered, ...this.stroke]);
  }
}
