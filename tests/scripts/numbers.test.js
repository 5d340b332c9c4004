import assert from "node:assert/strict";
import { test } from "node:test";
import { formatNumber } from "../../gcnviz/ui/components/static/numbers.js";

test("a number has three significant digits, no trailing zeros and a true minus", () => {
  assert.deepEqual(
    [0, 0.5, -1.23456, 12345].map((value) => formatNumber(value)),
    ["0", "0.5", "−1.23", "12300"],
  );
  assert.equal(formatNumber(1.23456, 5), "1.2346");
});

test("a number below a thousandth or from 100,000 up has an exponent", () => {
  assert.equal(formatNumber(0.001), "0.001");
  assert.equal(formatNumber(-0.00042), "−4.2e−4");
  assert.equal(formatNumber(100_000), "1e5");
});
