// Grid lines, ticks and axis titles, for scatter plots and charts.
import { css } from "./colours.js";
import { formatNumber } from "../dom.js";

export const AXIS_MARGIN = { left: 46, right: 10, top: 6, bottom: 32 };

/** Round values between `low` and `high`, about `count` of them. */
function ticks({ low, high, isWhole, isNamed }, count) {
  const rough = isNamed ? 1 : Math.max((high - low) / Math.max(count, 2.5), isWhole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough);
  const first = Math.ceil(low / step);
  const length = Math.max(Math.floor(high / step + 1e-9) - first + 1, 0) || 0;
  return Array.from({ length }, (_, k) => (first + k) * step);
}

/** Each axis is { title, low, high } and maybe `format` and `isWhole`; `box` is the plot area in pixels. */
export function drawAxes(context, theme, box, x, y) {
  context.font = `12px ${theme.font}`;
  context.fillStyle = theme.soft;
  context.strokeStyle = css(theme.text, 0.08);
  context.lineWidth = 1;
  context.beginPath();
  [context.textAlign, context.textBaseline] = ["center", "top"];
  const bottom = box.top + box.height;
  for (const value of ticks(x, box.width / 55)) {
    const at = Math.round(box.left + ((value - x.low) / (x.high - x.low)) * box.width) + 0.5;
    context.moveTo(at, box.top);
    context.lineTo(at, bottom);
    context.fillText(x.format?.(value) ?? formatNumber(value, 5), at, bottom + 3);
  }
  context.fillText(x.title, box.left + box.width / 2, bottom + 17);
  [context.textAlign, context.textBaseline] = ["right", "middle"];
  for (const value of ticks(y, box.height / (box.height > 130 ? 30 : 22))) {
    const at = Math.round(bottom - ((value - y.low) / (y.high - y.low)) * box.height) + 0.5;
    context.moveTo(box.left, at);
    context.lineTo(box.left + box.width, at);
    context.fillText((y.format ?? formatNumber)(value), box.left - 4, at);
  }
  context.stroke();
  context.save();
  context.translate(8, box.top + box.height / 2);
  context.rotate(-Math.PI / 2);
  context.textAlign = "center";
  context.fillText(y.title, 0, 0);
  context.restore();
}

export function plotArea(width, height, margin) {
  const { left, right, top, bottom } = margin;
  return { left, top, width: Math.max(width - left - right, 1), height: Math.max(height - top - bottom, 1) };
}
