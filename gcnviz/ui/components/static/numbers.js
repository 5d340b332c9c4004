// Bounding numbers, and writing them for people.

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** To `digits` significant digits, with a true minus sign. @param {number} value */
export function formatNumber(value, digits = 3) {
  const size = Math.abs(value);
  const needsExponent = size > 0 && (size < 1e-3 || size >= 1e5);
  if (!needsExponent) return String(Number(value.toPrecision(digits))).replaceAll("-", "−");
  const text = value.toExponential(Math.min(digits - 1, 1));
  return text.replace("+", "").replace(".0", "").replaceAll("-", "−");
}
