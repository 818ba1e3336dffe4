// The page of one complex. Its headings and help stand in `complex.html`.

import { data, knownMatch, nameOf, newMembers, pairsAmong, termsOf } from "./data.js";
import { byId, counted, decimal, html, pValue, saveButton } from "./dom.js";
import { elution } from "./elution.js";
import { evidenceTable } from "./evidence.js";
import { complexLink, standingBadge } from "./list.js";
import { network } from "./network.js";

/** @param {import("./data.js").Complex} complex */
function namedLink(complex) {
  const size = counted(complex.members.length, "protein");
  return html("span", {}, complexLink(complex), ` ${complex.name ?? ""} (${size})`);
}

/** @param {import("./data.js").Complex} complex */
function facts(complex) {
  const { members, tier, hitRate, goP, goEmpiricalP, stringScore, minCoelution } = complex;
  const match = knownMatch(complex);
  const absent = match?.members.filter((member) => !members.includes(member)) ?? [];
  const outer = data.complexes.find(({ id }) => id === complex.inside);
  const parts = data.complexes.filter(({ parent }) => parent === complex.id);
  const matched =
    hitRate === undefined
      ? ""
      : ` (${Math.round(100 * hitRate)}% of this tier's complexes that the reference can judge matched it in cross-validation)`;
  const shared =
    match && `${match.members.length - absent.length} of its ${match.members.length} members are here`;
  const chance =
    goEmpiricalP === undefined ? "" : `; ${pValue(goEmpiricalP)} against random sets of this size`;
  /** @type {[string, import("./dom.js").Child][]} */
  const entries = [
    ["Score", decimal(complex.score)],
    ["Tier", tier !== undefined && `${tier === 3 ? "3, a lead" : tier}${matched}`],
    [
      "Closest known complex",
      match ? `${match.name} (${shared}; overlap score ${decimal(complex.overlap)})` : "none",
    ],
    ["Its members not here", absent.map(nameOf).join(", ")],
    ["STRING support of new members", complex.addedSupport],
    ["Peripheral members", complex.peripheral?.map(nameOf).join(", ")],
    [complex.kind === "variant" ? "A variant of" : "Lies inside", outer && namedLink(outer)],
    ["Parts", parts.length > 0 && html("ul", {}, ...parts.map((part) => html("li", {}, namedLink(part))))],
    ["Enriched GO terms", termsOf(complex)],
    ["GO p-value", goP !== undefined && `${pValue(goP)}, corrected${chance}`],
    ["Mean STRING score", stringScore !== undefined && decimal(stringScore)],
    ["Lowest independent co-elution", minCoelution !== undefined && `r = ${decimal(minCoelution)}`],
    ["Caution", complex.cautions && html("strong", { class: "caution" }, complex.cautions.join(" "))],
  ];
  return entries.flatMap(([title, value]) => (value ? [html("dt", {}, title), html("dd", {}, value)] : []));
}

/**
 * @param {number} position In `data.complexes`.
 * @param {URLSearchParams} options `member`, to single one out, and `fractionation`.
 * @param {(changes: Record<string, string>) => void} change
 */
export function showComplex(position, options, change) {
  const complex = data.complexes[position];
  const { id, members, support } = complex;
  const added = new Set(newMembers(complex));
  const chosen = members.find((member) => data.proteins[member] === options.get("member"));
  /** @type {(protein: number) => void} */
  const choose = (protein) => change({ member: protein === chosen ? "" : data.proteins[protein] });

  byId("complex-title").replaceChildren(
    `${id}: ${complex.name ? `${complex.name}, ` : ""}${counted(members.length, "protein")} `,
    standingBadge(complex),
  );
  byId("facts").replaceChildren(...facts(complex));
  const chips = members.map((member, at) =>
    html(
      "button",
      { id: `member ${member}`, "aria-pressed": `${member === chosen}`, click: () => choose(member) },
      html("span", {
        class: added.has(member) ? "new" : "known",
        role: "img",
        "aria-label": added.has(member) ? "new" : "known",
      }),
      data.genes[member] ? `${data.genes[member]} (${data.proteins[member]}) ` : `${data.proteins[member]} `,
      html("small", {}, support[at] === undefined ? "" : decimal(support[at] / 100)),
    ),
  );
  byId("members").replaceChildren(...chips);

  const pairs = pairsAmong(members);
  byId("no-pairs").hidden = pairs !== undefined;
  byId("network-section").hidden = byId("evidence-section").hidden = pairs === undefined;
  if (pairs) {
    const drawing = network(members, pairs, added, chosen, choose);
    byId("network").replaceChildren(
      drawing,
      saveButton(`${id}-network`, () => drawing),
    );
    const own = pairs.filter(({ a, b }) => chosen === undefined || a === chosen || b === chosen);
    byId("evidence").replaceChildren(evidenceTable(own));
  }

  const fractionations = data.elutions[position].map((at) => data.fractionations[at]);
  const current =
    fractionations.find(({ name }) => name === options.get("fractionation")) ?? fractionations[0];
  byId("elution-section").hidden = data.fractionations.length === 0;
  if (!current) {
    const reason = "No fractionation saw two of its members, or the report had no room for their profiles.";
    byId("elution").replaceChildren(html("p", {}, reason));
    return;
  }
  const choices = fractionations.map(({ name, profiles }) => {
    const seen = members.filter((member) => member in profiles).length;
    return html(
      "option",
      { value: name, selected: name === current.name },
      `${name} (${seen} of ${members.length} seen)`,
    );
  });
  const picker = html("select", { id: "fractionation", "aria-label": "Fractionation" }, ...choices);
  picker.addEventListener("change", () => change({ fractionation: picker.value }));
  const plot = elution(current, members, added, chosen);
  byId("elution").replaceChildren(
    picker,
    plot,
    saveButton(`${id}-elution`, () => plot),
  );
}
