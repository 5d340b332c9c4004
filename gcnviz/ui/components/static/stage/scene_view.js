// One Scene (scene.py), laid out: its panels, its charts and tables, and the words beneath them.
/** @import { View as Stage } from "../stage.js" */
/** @import { Drawings } from "../wire.js" */
import { element, matchViews, setText } from "../dom.js";
import { legendEntries, namesUnder } from "../drawing/legend.js";
import { setExplained } from "../terms.js";
import { ChartView } from "./chart.js";
import { FormulaView } from "./formula.js";
import { HeatmapView } from "./heatmap.js";
import { PanelView } from "./panel.js";
import { showLegend, showTable } from "./words.js";

/** @type {["map" | "PCA", string][]} */
const WAYS = [
  ["map", "Map"],
  ["PCA", "PCA"],
];

/** The arrangement in stage.css that a scene's charts take. @param {Py.Scene} scene */
function chartsArrangement({ panels, charts, heatmaps, charts_at }) {
  if (!panels.length) return "alone";
  if (charts_at === "below" && !charts.length && !heatmaps.length) return "tables";
  return charts_at;
}

export class SceneView {
  /** @type {PanelView[]} */
  panels = [];
  /** @type {ChartView[]} */
  charts = [];
  /** @type {HeatmapView[]} */
  heatmaps = [];
  /** @type {{ root: HTMLTableElement }[]} */
  tables = [];
  /** What the height of the words is being held for. */
  heldShape = "";

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.title = element("h3", { hidden: true });
    this.grid = element("div", { className: "panels" });
    this.legend = element("div", { className: "legend" });
    this.readout = element("b", { className: "readout" });
    this.jump = element("button", { className: "jump", hidden: true, title: "Go to that epoch" });
    this.footnote = element("span", { className: "footnote" });
    this.chartBox = element("div", { className: "charts", hidden: true });
    this.ways = WAYS.map(([way, label]) => element("button", { onclick: () => stage.outbox.project(way) }, label));
    this.wayBox = element("div", { className: "ways", role: "group", ariaLabel: "Projection" }, ...this.ways);
    const scores = element("div", { className: "scores" }, this.readout, this.jump);
    this.words = element("div", { className: "words" }, this.legend, scores, this.footnote);
    const pictures = element("div", { className: "pictures" }, this.grid, this.words);
    this.body = element("div", { className: "body" }, pictures, this.chartBox);
    this.root = element("section", { className: "scene" }, this.title, this.body);
    this.formula = new FormulaView(this.root);
    this.body.before(this.formula.root);
  }

  get views() {
    return [...this.panels, ...this.charts, ...this.heatmaps];
  }

  /** @param {Py.Scene} scene @param {Drawings} drawings @param {number} duration Of the glide, in milliseconds. */
  update(scene, drawings, duration) {
    const { stage, chartBox } = this;
    if (stage.transport) this.holdWords(scene);
    this.arrange(scene);

    matchViews(this.panels, scene.panels, this.grid, (panel) => new PanelView(stage, panel, drawings[panel.drawing]));
    for (const [k, panel] of scene.panels.entries()) this.panels[k].update(panel, drawings[panel.drawing], duration);
    matchViews(this.charts, scene.charts, chartBox, (chart) => new ChartView(stage, chart));
    for (const [k, chart] of scene.charts.entries()) this.charts[k].update(chart);
    matchViews(this.heatmaps, scene.heatmaps, chartBox, (heatmap) => new HeatmapView(stage, heatmap));
    for (const [k, heatmap] of scene.heatmaps.entries()) this.heatmaps[k].update(heatmap);
    matchViews(this.tables, scene.tables, chartBox, () => ({ root: element("table") }));
    for (const [k, table] of scene.tables.entries()) {
      showTable(this.tables[k].root, table, (name) => stage.select([name]));
    }

    this.formula.update(scene.formula);
    this.title.hidden = !scene.title;
    setText(this.title, scene.title);
    setExplained(this.readout, scene.readout);
    setExplained(this.footnote, scene.footnote);
    /** @param {string} key */
    const select = (key) => stage.select(namesUnder(key, this.panels));
    showLegend(this.legend, legendEntries(this.panels, stage.theme), stage.pointer === "select" ? select : null);
    this.showWays(scene);
    this.showJump(scene);
  }

  /** The buttons sit in a corner of the last picture that they change. @param {Py.Scene} scene */
  showWays({ ways }) {
    const projected = this.panels.filter(({ panel }) => panel.axes?.[0] === "");
    const last = projected.findLast(({ drawing }) => drawing.key === projected[0].drawing.key);
    if (!(last && ways.length && this.stage.hasServer)) this.wayBox.remove();
    else if (this.wayBox.parentNode !== last.root) last.root.append(this.wayBox);
    for (const [k, [way]] of WAYS.entries()) this.ways[k].ariaPressed = String(ways.includes(way));
  }

  /** @param {Py.Scene} scene */
  showJump({ jump, epoch }) {
    this.jump.hidden = !jump;
    if (!jump) return;
    setText(this.jump, jump.label);
    this.jump.ariaCurrent = String(jump.epoch === epoch);
    this.jump.onclick = () => this.stage.feed?.seek(jump.epoch);
  }

  /** Tell stage.css the shape of the scene. @param {Py.Scene} scene */
  arrange(scene) {
    const { panels, charts, heatmaps, tables, columns, hero } = scene;
    const cells = hero ? panels.length - 1 : panels.length;
    const figures = charts.length + heatmaps.length;
    this.grid.classList.toggle("hero", hero);
    this.grid.hidden = !panels.length;
    this.body.style.setProperty("--columns", String(columns));
    this.body.style.setProperty("--rows", String(Math.max(Math.ceil(cells / columns), 1)));
    this.body.style.setProperty("--figures", String(Math.max(figures, 1)));
    // The last panel takes what is left of its row.
    const spareCells = (columns - (cells % columns)) % columns;
    this.grid.style.setProperty("--last-span", String(1 + spareCells));
    this.chartBox.hidden = !figures && !tables.length;
    this.body.dataset.charts = chartsArrangement(scene);
  }

  /**
   * The words keep their greatest height, or the pictures would jump with each node's legend.
   * @param {Py.Scene} scene
   */
  holdWords(scene) {
    const shape = `${scene.charts_at} ${scene.panels.length} ${scene.tables.length} ${this.root.offsetWidth}`;
    this.words.style.minHeight = shape === this.heldShape ? getComputedStyle(this.words).height : "";
    this.heldShape = shape;
  }
}
