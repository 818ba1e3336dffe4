// The map, as `report/payload.rs` embeds it. Proteins are positions in `data.proteins`.

/**
 * @typedef {object} Complex
 * @property {string} id
 * @property {number[]} members
 * @property {number[]} support Each member's mean pair score, in hundredths.
 * @property {number} score
 * @property {number} standing A position in `data.standings`.
 * @property {number} [tier]
 * @property {number} [hitRate]
 * @property {string} [name]
 * @property {string} [parent] Of a part, the id of its complex.
 * @property {string} [kind] Of a part.
 * @property {number[]} [peripheral]
 * @property {string} [inside] The id of a larger complex or part.
 * @property {string[]} [cautions]
 * @property {number} [known] A position in `data.known`.
 * @property {number} [overlap]
 * @property {string} [addedSupport]
 * @property {number} [terms] A position in `data.terms`.
 * @property {number} [goP]
 * @property {number} [goEmpiricalP]
 * @property {number} [stringScore]
 * @property {number} [minCoelution]
 */

/**
 * @typedef {object} Pair
 * @property {number} a
 * @property {number} b
 * @property {number} [s] Score; absent for a pair that scored too low to be kept.
 * @property {number} [p] Probability.
 * @property {boolean} [l] Training label.
 * @property {number} [o] Other evidence, as bits that follow `data.otherEvidence`.
 * @property {number} [n] Fractionations that saw both proteins.
 * @property {number} [c] Those in which they co-elute.
 * @property {[screen: number, baitPrey: number, baits: number][]} [m] AP-MS screens that saw the pair.
 */

/**
 * @typedef {object} Fractionation
 * @property {string} name
 * @property {number} fractions
 * @property {Record<number, [start: number, levels: string]>} profiles
 */

/**
 * @typedef {object} Data
 * @property {string[]} proteins
 * @property {string[]} genes For each protein, the gene names that the inputs carry, separated by `;`.
 * @property {string[]} aliases For each protein, separated by `|`.
 * @property {{label: string, colour: string}[]} standings
 * @property {Complex[]} complexes Best first, and then their parts.
 * @property {{name: string, members: number[]}[]} known
 * @property {string[]} terms
 * @property {Pair[]} pairs
 * @property {string[]} screens
 * @property {string[]} otherEvidence
 * @property {Fractionation[]} fractionations
 * @property {number[][]} elutions For each complex, the fractionations whose profiles are embedded.
 * @property {string} levels The characters of a profile, from nothing to its peak.
 */

/** @type {Data} */
export const data = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @type {Map<string, number>} */
const geneCounts = new Map();
for (const gene of data.genes) geneCounts.set(gene, (geneCounts.get(gene) ?? 0) + 1);

/**
 * What the page calls a protein: its gene, with its identifier where the gene does not tell it from others.
 * @param {number} protein
 */
export function nameOf(protein) {
  const [gene, identifier] = [data.genes[protein], data.proteins[protein]];
  if (!gene) return identifier;
  return geneCounts.get(gene) === 1 ? gene : `${gene}\u00a0(${identifier})`;
}

export const ADDITION = 2;
export const NEW = 3;

/** @type {Map<number, Pair> | undefined} */
let pairIndex;

/**
 * Every pair of the members, best first, or nothing if the report had no room for them all.
 * @param {number[]} members Sorted.
 */
export function pairsAmong(members) {
  const count = data.proteins.length;
  pairIndex ??= new Map(data.pairs.map((pair) => [pair.a * count + pair.b, pair]));
  const pairs = [];
  for (const [at, a] of members.entries()) {
    for (const b of members.slice(at + 1)) {
      const pair = pairIndex.get(a * count + b);
      if (!pair) return undefined;
      pairs.push(pair);
    }
  }
  return pairs.sort((x, y) => (y.s ?? 0) - (x.s ?? 0));
}

/** @param {Complex} complex */
export function knownMatch(complex) {
  return complex.known === undefined ? undefined : data.known[complex.known];
}

/**
 * The members that the best known match lacks: all of them, if there is none.
 * @param {Complex} complex
 */
export function newMembers(complex) {
  const known = new Set(knownMatch(complex)?.members);
  return complex.members.filter((member) => !known.has(member));
}

/** @param {Complex} complex */
export function termsOf(complex) {
  return complex.terms === undefined ? "" : data.terms[complex.terms];
}
