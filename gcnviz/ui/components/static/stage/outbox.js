// What the user has done on the stage, and the page has not yet answered (StageEvent in messages.py).

// After this long, something that Python has not answered is taken for lost.
const PATIENCE_MS = 10_000;

export class Outbox {
  /** @type {{ at: number, names: string[] } | null} */
  selection = null;
  /** Each click or stroke, with its time. @type {[number, string[]][]} */
  picks = [];
  /** @type {{ at: number, name: "map" | "PCA" } | null} */
  way = null;
  lastAt = 0;

  /** @param {(event: Py.StageEvent) => void} deliver */
  constructor(deliver) {
    this.deliver = deliver;
  }

  /** @param {string[]} names */
  select(names) {
    this.selection = { at: this.now(), names };
    this.send();
  }

  /** @param {string[]} names */
  pick(names) {
    this.picks.push([this.now(), names]);
    this.send();
  }

  /** @param {"map" | "PCA"} name */
  project(name) {
    this.way = { at: this.now(), name };
    this.send();
  }

  /** Have the page run again, with all that it has yet to answer. */
  send() {
    const { selection, way, picks } = this;
    this.deliver({ selection: selection?.names ?? null, way: way?.name ?? null, picks: [...picks], at: this.now() });
  }

  /** @param {number} answers The time of the last event that the page has taken into account. */
  acknowledge(answers) {
    const waitsFrom = Math.max(answers, Date.now() - PATIENCE_MS);
    if (this.selection && this.selection.at <= waitsFrom) this.selection = null;
    if (this.way && this.way.at <= answers) this.way = null;
    this.picks = this.picks.filter(([at]) => at > answers);
    this.lastAt = Math.max(this.lastAt, answers);
  }

  /** Each time is later than the last, across a reload too. */
  now() {
    this.lastAt = Math.max(Date.now(), this.lastAt + 1);
    return this.lastAt;
  }
}
