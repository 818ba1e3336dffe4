// The members' elution profiles in one fractionation, overlaid.

import { data, nameOf } from "./data.js";
import { svg } from "./dom.js";
import { KNOWN_COLOUR, NEW_COLOUR } from "./network.js";

// Okabe and Ito's colours, which people with colour blindness can tell apart.
const LINE_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#56b4e9", "#e69f00", "#888888"];
const PLOT = { left: 48, top: 10, width: 420, height: 200 };

/** @typedef {{label: string, stroke: string, dashed: boolean}} LineStyle */

/**
 * A colour for each member while colours last; then one for known members and one for new ones.
 * @param {number[]} members
 * @param {Set<number>} added
 * @param {number | undefined} chosen
 * @returns {(protein: number) => LineStyle}
 */
function lineStyles(members, added, chosen) {
  return (protein) => {
    const [label, isNew] = [nameOf(protein), added.has(protein)];
    const dashed = isNew && added.size < members.length;
    if (members.length <= LINE_COLOURS.length)
      return { label, dashed, stroke: LINE_COLOURS[members.indexOf(protein)] };
    if (protein === chosen) return { label, dashed, stroke: "#000000" };
    return {
      label: isNew ? "new members" : "known members",
      dashed,
      stroke: isNew ? NEW_COLOUR : KNOWN_COLOUR,
    };
  };
}

/**
 * @param {number} fractions
 * @param {(fraction: number) => number} x Counts from 0.
 */
function axes(fractions, x) {
  const { left, top, width, height } = PLOT;
  const bottom = top + height;
  const step = [1, 2, 5, 10, 20, 50, 100].find((size) => fractions / size <= 10) ?? 500;
  const ticks = Array.from({ length: Math.floor(fractions / step) }, (_, at) => (at + 1) * step);
  const marks = ticks.map((tick) => `M${x(tick - 1)} ${bottom}v4`).join("");
  return svg(
    "g",
    { "text-anchor": "middle" },
    svg("path", { d: `M${left} ${top}V${bottom}h${width}${marks}`, fill: "none", stroke: "#555" }),
    ...ticks.map((tick) => svg("text", { x: x(tick - 1), y: bottom + 18 }, `${tick}`)),
    ...[0, 1].map((share) => svg("text", { x: left - 10, y: bottom - share * height + 4 }, `${share}`)),
    svg("text", { x: left + width / 2, y: bottom + 36 }, "Fraction"),
    svg("text", { transform: `translate(20 ${top + height / 2}) rotate(-90)` }, "Share of peak"),
  );
}

/**
 * @param {import("./data.js").Fractionation} fractionation
 * @param {number[]} members
 * @param {Set<number>} added
 * @param {number | undefined} chosen
 */
export function elution({ name, fractions, profiles }, members, added, chosen) {
  const { left, top, width, height } = PLOT;
  /** @type {(fraction: number) => number} */
  const x = (fraction) => Math.round(10 * (left + (width * fraction) / Math.max(fractions - 1, 1))) / 10;
  const styleOf = lineStyles(members, added, chosen);
  /** @type {(style: LineStyle) => import("./dom.js").Attributes} */
  const pen = ({ stroke, dashed }) => ({ stroke, fill: "none", "stroke-dasharray": dashed && "5 3" });
  const seen = members.filter((member) => member in profiles);
  /** @type {(protein: number) => number} */
  const layer = (protein) => (protein === chosen ? 2 : Number(added.has(protein)));
  const lines = [...seen]
    .sort((a, b) => layer(a) - layer(b))
    .map((member) => {
      const [start, levels] = profiles[member];
      const points = Array.from({ length: fractions }, (_, fraction) => {
        const level =
          data.levels.indexOf(levels[fraction - start] ?? data.levels[0]) / (data.levels.length - 1);
        return `${x(fraction)},${(top + height * (1 - level)).toFixed(1)}`;
      });
      const faint = member !== chosen && (chosen !== undefined || seen.length > LINE_COLOURS.length);
      const weight = {
        "stroke-width": member === chosen ? 2.5 : faint ? 1.2 : 1.6,
        opacity: faint && (chosen === undefined ? 0.75 : 0.35),
      };
      const attributes = {
        points: points.join(" "),
        "stroke-linejoin": "round",
        ...pen(styleOf(member)),
        ...weight,
      };
      return svg("polyline", attributes, svg("title", {}, nameOf(member)));
    });

  const styles = [...new Map(seen.map(styleOf).map((style) => [style.label, style])).values()];
  const perRow = styles.some(({ label }) => label.length > 9) ? 3 : 4;
  const legend = styles.map((style, at) => {
    const place = `${left + ((at % perRow) * width) / perRow} ${top + height + 56 + 18 * Math.floor(at / perRow)}`;
    const sample = svg("path", { d: "M0 0h21", "stroke-width": 2.5, ...pen(style) });
    return svg("g", { transform: `translate(${place})` }, sample, svg("text", { x: 26, y: 4 }, style.label));
  });
  const frame = {
    viewBox: `0 0 ${left + width + 14} ${top + height + 52 + 18 * Math.ceil(styles.length / perRow)}`,
    role: "img",
    "aria-label": `Elution profiles of ${seen.length} members in ${name}`,
    "font-family": "sans-serif",
    "font-size": 13,
  };
  return svg("svg", frame, axes(fractions, x), ...lines, ...legend);
}
