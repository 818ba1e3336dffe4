// The drawing of a complex: members on a circle, joined by their pair scores.

import { nameOf } from "./data.js";
import { decimal, svg } from "./dom.js";

/** @typedef {import("./data.js").Pair} Pair */

export const KNOWN_COLOUR = "#0072b2";
export const NEW_COLOUR = "#e69f00";
const SCORES_WRITTEN = 7;
const LABELS_LEVEL = 14;
const EDGES_DRAWN = 1500;

/**
 * Each member is followed by its best partner of those left, which keeps subcomplexes together.
 * @param {number[]} members
 * @param {Pair[]} pairs Best first.
 */
function circleOrder(members, pairs) {
  /** @type {Map<number, number[]>} */
  const partners = new Map(members.map((member) => [member, []]));
  for (const { a, b } of pairs) {
    partners.get(a)?.push(b);
    partners.get(b)?.push(a);
  }
  const order = new Set();
  for (let /** @type {number | undefined} */ next = pairs[0].a; next !== undefined;) {
    order.add(next);
    next = partners.get(next)?.find((partner) => !order.has(partner));
  }
  return /** @type {number[]} */ ([...order]);
}

/**
 * @param {number} angle
 * @param {number} radius
 */
function polar(angle, radius) {
  return [Math.round(10 * radius * Math.cos(angle)) / 10, Math.round(10 * radius * Math.sin(angle)) / 10];
}

/**
 * @param {number[]} members
 * @param {Pair[]} pairs Best first.
 * @param {Set<number>} added
 * @param {number | undefined} chosen
 * @param {(protein: number) => void} choose
 */
export function network(members, pairs, added, chosen, choose) {
  const count = members.length;
  const radial = count > LABELS_LEVEL;
  const radius = radial ? Math.max(140, count * 2.3) : count > 4 ? 130 : 105;
  const size = radial ? 5 : 10;
  const first = count === 2 ? Math.PI : -Math.PI / 2;
  const angles = new Map(
    circleOrder(members, pairs).map((member, at) => [member, first + (2 * Math.PI * at) / count]),
  );
  /** @type {(protein: number, beyond?: number) => number[]} */
  const place = (protein, beyond = 0) => polar(angles.get(protein) ?? 0, radius + beyond);

  const [lines, scores] = [svg("g"), svg("g", { "font-size": 12, "text-anchor": "middle" })];
  /** @type {number[][]} */
  const taken = [];
  const shown = pairs.filter(
    ({ a, b, s }) => s !== undefined && (chosen === undefined || a === chosen || b === chosen),
  );
  for (const { a, b, s = 0 } of shown.slice(0, EDGES_DRAWN).reverse()) {
    const [[x1, y1], [x2, y2]] = [place(a), place(b)];
    const stroke = {
      stroke: "#4b5866",
      "stroke-width": decimal((0.6 + 3.4 * s) * Math.max(0.25, Math.min(1, 4 / Math.sqrt(shown.length)))),
      "stroke-opacity": decimal((0.15 + 0.55 * s) * Math.min(1, 10 / Math.sqrt(shown.length))),
    };
    const title = svg("title", {}, `${nameOf(a)} – ${nameOf(b)}: ${decimal(s)}`);
    lines.append(svg("line", { x1, y1, x2, y2, ...stroke }, title));
    if (count <= SCORES_WRITTEN || (chosen !== undefined && !radial)) {
      // A score goes to the middle of its line, or else to the nearest free place along it.
      const places = [0.5, 0.38, 0.62, 0.27, 0.73].map((along) => [
        x1 + along * (x2 - x1),
        y1 + along * (y2 - y1),
      ]);
      const free = places.find(([x, y]) =>
        taken.every(([u, v]) => Math.abs(x - u) > 31 || Math.abs(y - v) > 17),
      );
      const [x, y] = free ?? places[0];
      taken.push([x, y]);
      scores.append(svg("rect", { x: x - 15, y: y - 8, width: 30, height: 16, rx: 4, fill: "#fff" }));
      scores.append(svg("text", { x, y: y + 4 }, decimal(s)));
    }
  }

  const nodes = members.map((member) => {
    const [[x, y], [labelX, labelY]] = [place(member), place(member, size + 7)];
    const tip = size * 1.3;
    const shape = added.has(member)
      ? svg("path", { d: `M${x - tip} ${y}l${tip} ${-tip}l${tip} ${tip}l${-tip} ${tip}z`, fill: NEW_COLOUR })
      : svg("circle", { cx: x, cy: y, r: size, fill: KNOWN_COLOUR });
    const turn = ((angles.get(member) ?? 0) * 180) / Math.PI + (x < 0 ? 180 : 0);
    const upright = !radial && Math.abs(x) < 1;
    const label = {
      x: labelX,
      y: labelY,
      dy: upright ? (y < 0 ? "0" : "0.7em") : "0.35em",
      "text-anchor": upright ? "middle" : x < 0 ? "end" : "start",
      transform: radial && `rotate(${turn} ${labelX} ${labelY})`,
      "font-weight": member === chosen && "bold",
    };
    return svg(
      "g",
      { class: "node", click: () => choose(member) },
      shape,
      svg("text", label, nameOf(member)),
    );
  });

  const fontSize = radial ? 12 : 14;
  const longest = Math.max(...members.map((member) => nameOf(member).length));
  const reach = radius + size + 12 + 0.7 * fontSize * Math.min(longest, 30);
  const [width, height] = [Math.max(reach, 200), radial ? reach : count === 2 ? 50 : radius + 40];
  const frame = {
    viewBox: `${-width} ${-height} ${2 * width} ${2 * height}`,
    role: "img",
    "aria-label": `Network of ${count} proteins; the table of pairs holds its scores`,
    "font-family": "sans-serif",
    "font-size": fontSize,
  };
  return svg("svg", frame, lines, scores, ...nodes);
}
