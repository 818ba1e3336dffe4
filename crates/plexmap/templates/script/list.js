// The tables of complexes: all of them, the new ones, and the additions to known ones.

import { ADDITION, NEW, data, knownMatch, nameOf, newMembers, termsOf } from "./data.js";
import { counted, decimal, headerCell, html, pValue, pagedTable } from "./dom.js";
import { EXACT, search } from "./search.js";

/** @typedef {import("./data.js").Complex} Complex */
/** @typedef {import("./dom.js").Column<Complex> & {key?: (row: Complex) => number | string | undefined}} Sortable */

const MEMBERS_LISTED = 12;

/** @param {Complex} complex */
export function complexLink({ id }) {
  return html("a", { href: `#complex?${new URLSearchParams({ id })}` }, id);
}

/** @param {Complex} complex */
export function standingBadge({ standing }) {
  const { label, colour } = data.standings[standing];
  return html("span", { class: "badge", style: `--colour: ${colour}` }, label);
}

/**
 * @param {number[]} proteins
 * @param {(protein: number) => boolean} hits Those that a search found come first, marked.
 */
function memberList(proteins, hits) {
  const ordered = [...proteins.filter(hits), ...proteins.filter((protein) => !hits(protein))];
  const names = ordered
    .slice(0, MEMBERS_LISTED)
    .map((at) => html(hits(at) ? "mark" : "span", { title: data.proteins[at] }, nameOf(at)));
  const rest = proteins.length - names.length;
  return [...names.flatMap((name) => [name, " "]), rest > 0 && html("small", {}, `and ${rest} more`)];
}

/**
 * One shared protein makes no match worth listing.
 * @param {Complex} complex
 */
function matchCell(complex) {
  const match = knownMatch(complex);
  const shared = complex.members.length - newMembers(complex).length;
  if (!match || shared < 2) return undefined;
  return [`${match.name} `, html("small", {}, `${shared}\u00a0of\u00a0its\u00a0${match.members.length}`)];
}

/**
 * @param {string} title
 * @param {"score" | "tier" | "overlap" | "goP" | "stringScore" | "minCoelution"} field
 * @param {(value: number | undefined) => string} format
 * @returns {Sortable[]} Nothing, if no complex has the figure.
 */
function figureColumn(title, field, format = decimal) {
  if (!data.complexes.some((complex) => complex[field] !== undefined)) return [];
  return [
    { title, kind: "number", cell: (complex) => format(complex[field]), key: (complex) => complex[field] },
  ];
}

/**
 * @param {string} view
 * @param {(protein: number) => boolean} hits
 * @returns {Sortable[]}
 */
function listColumns(view, hits) {
  /** @type {(complex: Complex) => string | undefined} */
  const name = (complex) => knownMatch(complex)?.name;
  /** @type {Sortable} */
  const match = { title: "Closest known complex", kind: "wide", cell: matchCell, key: name };
  /** @type {Record<string, Sortable[]>} */
  const own = {
    complexes: [{ title: "Novelty", cell: standingBadge, key: ({ standing }) => standing }, match],
    novel: [],
    additions: [
      { ...match, title: "Known complex" },
      { title: "Adds", kind: "members", cell: (complex) => memberList(newMembers(complex), hits) },
    ],
  };
  return [
    { title: "Complex", kind: "id", cell: complexLink },
    {
      title: "Name",
      kind: "wide",
      cell: (row) => [row.name, row.parent && html("small", {}, ` ${row.kind} of ${row.parent}`)],
      key: (row) => row.name,
    },
    { title: "Members", kind: "members", cell: ({ members }) => memberList(members, hits) },
    {
      title: "Size",
      kind: "number",
      cell: ({ members }) => `${members.length}`,
      key: (row) => row.members.length,
    },
    ...figureColumn("Score", "score"),
    ...figureColumn("Tier", "tier", (tier) => (tier === 3 ? "3 (lead)" : `${tier ?? "–"}`)),
    ...own[view],
    ...(data.terms.length
      ? [
          {
            title: "Top GO term",
            kind: "wide",
            cell: (/** @type {Complex} */ row) => termsOf(row).split(" (GO:")[0],
          },
        ]
      : []),
    ...figureColumn("GO p", "goP", pValue),
    ...figureColumn("STRING", "stringScore"),
    ...(view === "novel" ? figureColumn("Co-elution", "minCoelution") : []),
  ];
}

/**
 * Rows without a value go last, either way.
 * @param {Complex[]} rows
 * @param {NonNullable<Sortable["key"]>} key
 * @param {number} sign
 */
function sortRows(rows, key, sign) {
  rows.sort((first, second) => {
    const [a, b] = [key(first), key(second)];
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return a < b ? -sign : a > b ? sign : 0;
  });
}

/**
 * @param {string} view
 * @param {URLSearchParams} options `q`, `tier`, `novelty`, `sort` and `order`.
 * @param {(changes: Record<string, string>) => void} change
 */
export function complexList(view, options, change) {
  const found = search(options.get("q") ?? "");
  const tier = Number(options.get("tier"));
  const standings = { novel: `${NEW}`, additions: `${ADDITION}` }[view] ?? options.get("novelty");
  /** @type {Complex[][]} */
  const [exact, partial] = [[], []];
  let elsewhere = 0;
  for (const complex of data.complexes) {
    const grade = found.grade(complex);
    // Parts are listed only when searched for.
    if (!grade || (complex.parent && !options.get("q"))) continue;
    const wanted =
      (!tier || (complex.tier ?? 0) <= tier) && (!standings || standings.includes(`${complex.standing}`));
    if (wanted) (grade === EXACT ? exact : partial).push(complex);
    else elsewhere += 1;
  }
  const rows = exact.concat(partial);

  const columns = listColumns(view, found.hits);
  const order = options.get("order") === "ascending" ? "ascending" : "descending";
  const headers = columns.map((column) => {
    const { title, key } = column;
    if (!key) return headerCell(column);
    const current = options.get("sort") === title;
    if (current) sortRows(rows, key, order === "ascending" ? 1 : -1);
    const rising = current
      ? order !== "ascending"
      : title === "Tier" || title === "GO p" || column.kind === "wide";
    const click = () => change({ sort: title, order: rising ? "ascending" : "descending" });
    const header = headerCell(column, html("button", { id: `sort ${title}`, click }, title));
    if (current) header.setAttribute("aria-sort", order);
    return header;
  });

  let status = `${counted(rows.length, "complex", "complexes")}.`;
  if (elsewhere && options.get("q")) status += ` ${elsewhere} more found outside this view or its filters.`;
  if (found.named >= 0 && !data.complexes.some(({ members }) => members.includes(found.named))) {
    status += ` ${nameOf(found.named)} is in the inputs, but in no complex listed here.`;
  }
  return { status, table: rows.length ? pagedTable(columns, rows, 50, headers) : html("div") };
}
