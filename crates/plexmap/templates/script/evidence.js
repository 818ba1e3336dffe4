// The table of a complex's pairs, with the evidence behind each.

import { data, nameOf } from "./data.js";
import { counted, decimal, html, pagedTable } from "./dom.js";

/** @param {import("./data.js").Pair} pair */
function purifications({ m = [] }) {
  const screens = m.map(([screen, baitPrey, baits]) => {
    const ways = [baitPrey > 0 && "bait and prey", baits > 0 && `both preys of ${counted(baits, "bait")}`];
    return html("div", {}, html("b", {}, data.screens[screen]), ` ${ways.filter(Boolean).join("; ")}`);
  });
  return screens.length ? screens : "–";
}

/** @param {import("./data.js").Pair[]} pairs */
export function evidenceTable(pairs) {
  /** @type {(import("./dom.js").Column<import("./data.js").Pair> | false)[]} */
  const columns = [
    { title: "Pair", kind: "id", cell: ({ a, b }) => `${nameOf(a)} – ${nameOf(b)}` },
    { title: "Score", kind: "number", cell: ({ s }) => (s === undefined ? "low" : decimal(s)) },
    { title: "Probability", kind: "number", cell: ({ p }) => decimal(p) },
    data.screens.length > 0 && { title: "Purified together", kind: "wide", cell: purifications },
    data.fractionations.length > 0 && {
      title: "Co-elutes in",
      kind: "short",
      cell: ({ n, c = 0 }) => (n ? `${c} of ${n}` : "–"),
    },
    {
      title: "Also",
      kind: "wide",
      cell: ({ o = 0 }) => data.otherEvidence.filter((_, bit) => o & (1 << bit)).join(", ") || "–",
    },
    { title: "Training label", cell: ({ l }) => (l === undefined ? "–" : l ? "positive" : "negative") },
  ];
  return pagedTable(
    columns.filter((column) => column !== false),
    pairs,
    25,
  );
}
