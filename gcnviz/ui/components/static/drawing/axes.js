// Grid lines, ticks and axis titles, for scatter plots and charts.
/** @import { Size } from "../dom.js" */
/** @import { Theme } from "./colours.js" */
/** @import { Context } from "./svg_context.js" */
import { formatNumber } from "../numbers.js";
import { css } from "./colours.js";

/** @typedef {{ left: number, top: number, width: number, height: number }} Box */
/**
 * @typedef {object} Span What an axis covers.
 * @property {string} title
 * @property {number} low
 * @property {number} high
 * @property {boolean} [isWhole] Ticks are whole numbers.
 * @property {boolean} [isNamed] Every whole number has a tick.
 * @property {(tick: number) => string} [format]
 */

export const AXIS_MARGIN = { left: 46, right: 10, top: 6, bottom: 32 };

/** Round values between `low` and `high`, about `count` of them. @param {Span} span @param {number} count */
export function ticks({ low, high, isWhole, isNamed }, count) {
  const leastStep = isWhole ? 1 : 0;
  const rough = isNamed ? 1 : Math.max((high - low) / Math.max(count, 2.5), leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return length > 0 && length < Infinity ? Array.from({ length }, (_, k) => (first + k) * step) : [];
}

/** @param {Context} context @param {Theme} theme @param {Box} box @param {Span} x @param {Span} y */
export function drawAxes(context, theme, box, x, y) {
  context.font = `12px ${theme.font}`;
  context.fillStyle = theme.soft;
  context.strokeStyle = css(theme.text, 0.08);
  context.lineWidth = 1;
  context.beginPath();
  context.textAlign = "center";
  context.textBaseline = "top";
  const bottom = box.top + box.height;
  for (const value of ticks(x, box.width / 55)) {
    const at = Math.round(box.left + ((value - x.low) / (x.high - x.low)) * box.width) + 0.5;
    context.moveTo(at, box.top);
    context.lineTo(at, bottom);
    context.fillText(x.format?.(value) ?? formatNumber(value, 5), at, bottom + 3);
  }
  context.fillText(x.title, box.left + box.width / 2, bottom + 17);
  context.textAlign = "right";
  context.textBaseline = "middle";
  for (const value of ticks(y, box.height / (box.height > 130 ? 30 : 22))) {
    const at = Math.round(bottom - ((value - y.low) / (y.high - y.low)) * box.height) + 0.5;
    context.moveTo(box.left, at);
    context.lineTo(box.left + box.width, at);
    context.fillText(y.format?.(value) ?? formatNumber(value), box.left - 4, at);
  }
  context.stroke();
  context.save();
  context.translate(8, box.top + box.height / 2);
  context.rotate(-Math.PI / 2);
  context.textAlign = "center";
  context.fillText(y.title, 0, 0);
  context.restore();
}

/** @param {Size} size @param {typeof AXIS_MARGIN} margin @returns {Box} */
export function plotArea({ width, height }, { left, right, top, bottom }) {
  return { left, top, width: Math.max(width - left - right, 1), height: Math.max(height - top - bottom, 1) };
}
