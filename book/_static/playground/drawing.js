// A drawing is {points, settings}. This is its text, which fits in an address:
//   points=-1,0,-1;1,0,1&C=10&sigma=0.79&degree=2&kernel=gaussian
// Readers share these addresses, so the form must stay readable.
"use strict";

const Drawing = (() => {
  const MOST_POINTS = 200, EDGE = 1.95;
  const LONGEST_TEXT = 8000; // Room for the most points, even with every comma escaped.
  const KERNELS = ["linear", "polynomial", "gaussian"];

  // Two decimals, so that the Python code has exactly the points of the picture.
  const tidy = (value) => Math.round(100 * Math.min(EDGE, Math.max(-EDGE, value))) / 100;
  const point = (u, v, y) => ({ u: tidy(u), v: tidy(v), y });

  /** The kernel comes last, so that a text cut short is never mistaken for a whole one. */
  function toText({ points, settings: { kind, C, sigma, degree } }) {
    const rows = points.map(({ u, v, y }) => [u, v, y]).join(";");
    return `points=${rows}&C=${C}&sigma=${sigma}&degree=${degree}&kernel=${kind}`;
  }

  function demand(condition, fault) {
    if (!condition) throw new RangeError(fault);
  }

  function readNumber(text, name, least, most) {
    const value = text?.trim() ? Number(text) : NaN;
    demand(least <= value && value <= most, `${name} is not a number from ${least} to ${most}`);
    return value;
  }

  function readPoint(row, index) {
    const parts = row.split(","), name = `point ${index + 1}`, y = Number(parts[2]);
    demand(parts.length === 3 && Math.abs(y) === 1, `${name} is not two coordinates and a class`);
    const [u, v] = parts.slice(0, 2).map((part) => readNumber(part, `a coordinate of ${name}`, -2, 2));
    return point(u, v, y);
  }

  /** Throws a RangeError that says what is wrong with the text. */
  function fromText(text) {
    demand(text.length <= LONGEST_TEXT, `it is too long for a drawing of at most ${MOST_POINTS} points`);
    const fields = new URLSearchParams(text), kind = fields.get("kernel");
    demand(fields.has("points") && KERNELS.includes(kind), "it is cut short, or names no known kernel");
    const rows = fields.get("points").split(";").filter(Boolean);
    demand(rows.length <= MOST_POINTS, `it has ${rows.length} points, and the limit is ${MOST_POINTS}`);
    const C = readNumber(fields.get("C"), "C", 0.01, 1000);
    const sigma = readNumber(fields.get("sigma"), "σ", 0.1, 5);
    const degree = readNumber(fields.get("degree"), "the degree", 1, 5);
    return { points: rows.map(readPoint), settings: { kind, C, sigma, degree } };
  }

  const isMeant = (text) => text.startsWith("points");

  return { MOST_POINTS, point, toText, fromText, isMeant };
})();
