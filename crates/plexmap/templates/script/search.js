// Finding complexes by protein, gene, alias, name or GO term.

import { data } from "./data.js";

export const EXACT = 2;
const PARTIAL = 1;

const nameKeys = data.proteins.map((name, at) =>
  `|${name}|${data.genes[at].replaceAll(";", "|")}|${data.genes[at]}|`.toLowerCase(),
);
const aliasKeys = data.aliases.map((aliases) => `|${aliases}|`.toLowerCase());
const knownKeys = data.known.map(({ name }) => name.toLowerCase());
const termKeys = data.terms.map((terms) => terms.toLowerCase());

/**
 * How well each protein fits a word: its name, gene or an alias is the word, or its name or gene starts with it.
 * The start of an alias would not do, since "p53" starts hundreds of accessions.
 * @param {string} word
 */
function gradeProteins(word) {
  const [start, whole] = [`|${word}`, `|${word}|`];
  return nameKeys.map((key, at) =>
    key.includes(whole) || aliasKeys[at].includes(whole) ? EXACT : key.includes(start) ? PARTIAL : 0,
  );
}

/**
 * A complex is found if it has a member for each word, or if the whole query is its id or part of its
 * name, of its best match's or of its terms.
 * @param {string} query
 */
export function search(query) {
  const phrase = query.trim().toLowerCase();
  const whole = phrase ? gradeProteins(phrase) : [];
  const words = phrase.split(/[\s,;]+/).filter(Boolean);
  const grades = whole.includes(EXACT) ? [whole] : words.map(gradeProteins);
  const inKnown = knownKeys.map((key) => key.includes(phrase));
  const inTerms = termKeys.map((key) => key.includes(phrase));
  return {
    /** @param {import("./data.js").Complex} complex */
    grade({ id, name, members, known, terms }) {
      if (id.toLowerCase() === phrase) return EXACT;
      let worst = EXACT;
      for (const grade of grades) {
        worst = Math.min(
          worst,
          members.reduce((best, member) => Math.max(best, grade[member]), 0),
        );
        if (!worst) break;
      }
      const isNamed = name?.toLowerCase().includes(phrase) || inKnown[known ?? -1];
      return worst || (isNamed || inTerms[terms ?? -1] ? PARTIAL : 0);
    },
    /** @param {number} protein */
    hits: (protein) => grades.some((grade) => grade[protein] > 0),
    /** The protein that the whole query names, or -1. */
    named: whole.indexOf(EXACT),
  };
}
