// An Axis (scene.py) laid along a chart.
import { clamp, formatNumber } from "../numbers.js";

const MOST_NAMED_TICKS = 10;

/** `low` and `high` are powers of ten if the axis is logarithmic. */
export class Scale {
  /** @type {((tick: number) => string) | undefined} */
  format;

  /**
   * Without limits, the axis takes in the data and zero.
   * @param {Py.Axis} axis @param {(Float32Array | Int32Array)[]} data
   * @param {number} start A pixel. @param {number} length In pixels, and negative for an axis that runs up.
   */
  constructor({ title, limits, scale, labels }, data, start, length) {
    const isLog = scale === "log";
    this.title = title;
    this.start = start;
    this.length = length;
    this.warp = isLog ? Math.log10 : (/** @type {number} */ value) => value;

    const values = limits ?? data.flatMap((array) => [...array]).concat(isLog ? [] : [0]);
    const finite = values.map(this.warp).filter(Number.isFinite);
    let low = finite.length ? Math.min(...finite) : 0;
    let high = finite.length ? Math.max(...finite) : 1;
    if (isLog) {
      low = Math.floor(low);
      high = Math.ceil(high);
    } else if (!limits) {
      low *= 1.05;
      high *= 1.05;
    }
    this.low = low;
    this.high = high > low ? high : low + 1;

    this.isWhole = isLog || scale === "whole";
    this.isNamed = Array.isArray(labels) && labels.length <= MOST_NAMED_TICKS;
    if (labels) this.format = (place) => String(labels[place] ?? "");
    else if (isLog) this.format = (power) => formatNumber(10 ** power);
    else if (scale === "share") this.format = (share) => `${Math.round(100 * share)}%`;
  }

  /** @param {number} value */
  pixel(value) {
    const share = (this.warp(value) - this.low) / (this.high - this.low);
    return this.start + this.length * clamp(share, -100, 100);
  }

  /** @param {number} pixel */
  valueAt(pixel) {
    return this.low + ((pixel - this.start) / this.length) * (this.high - this.low);
  }
}
