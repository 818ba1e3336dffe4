// The report in headless Chromium, opened as a file. Needs `plexmap`, `python3` and `chromium` on PATH;
// the variable CHROMIUM can name another browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "plexmap-"));
execFileSync("python3", [join(import.meta.dirname, "awkward_map.py"), folder]);
/** @type {(name: string) => string} */
const read = (name) => readFileSync(join(folder, name), "utf8");
const awkward = JSON.parse(read("awkward.json"));
const complexes = read("complexes.txt")
  .trim()
  .split("\n")
  .map((line) => line.split("\t").map(decodeURIComponent));
const [header, ...lines] = read("complexes.tsv")
  .split("\n")
  .filter(Boolean)
  .map((line) => line.split("\t"));
const rows = lines.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
const address = pathToFileURL(join(folder, "report.html")).href;

const candidates = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? candidates.find(existsSync),
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @typedef {import("playwright-core").Page} Page */

/**
 * A test on a fresh page, which also fails on any console message, dialog or request.
 * @param {string} name
 * @param {string} hash
 * @param {(page: Page) => Promise<void>} body
 */
function onPage(name, hash, body, width = 1366) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width, height: 800 }, offline: true });
    page.setDefaultTimeout(10_000);
    /** @type {string[]} */
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on(
      "request",
      (request) => request.url().startsWith(pathToFileURL(folder).href) || faults.push(request.url()),
    );
    await page.goto(address + hash);
    await body(page);
    assert.equal(await page.locator("img, u, i").count(), 0, "a name became markup");
    assert.deepEqual(faults, []);
    await page.close();
  });
}

/**
 * The ids in the list: those of complexes, or with `ofParts` those of their parts.
 * @param {Page} page
 */
async function listed(page, ofParts = false) {
  const more = page.locator("#list .more");
  while (await more.isVisible()) await more.click();
  const ids = await page.locator("#list td.id").allTextContents();
  return ids.filter((id) => id.includes(".") === ofParts);
}

/** @param {(row: Record<string, string>, members: string[]) => boolean} wanted */
const idsWhere = (wanted) => rows.filter((row, at) => wanted(row, complexes[at])).map(({ id }) => id);
/** @param {string} protein */
const holding = (protein) => idsWhere((_, members) => members.includes(protein));

onPage("the summary has the counts, the figures and the sources", "", async (page) => {
  assert.equal(await page.locator(".headline b").first().textContent(), `${rows.length}`);
  assert.equal(await page.locator(".drawing svg:visible").count(), 8);
  assert.ok(await page.getByRole("cell", { name: awkward.source, exact: true }).isVisible());
});

onPage("a part is listed only when searched for, and its parent links to it", "#complexes", async (page) => {
  const [id, parent] = read("parts.tsv").split("\n")[1].split("\t");
  assert.deepEqual(await listed(page, true), []);
  await page.locator("#q").fill(id);
  assert.deepEqual(await listed(page, true), [id]);
  await page.goto(`${address}#complex?id=${parent}`);
  await page.locator("#facts").getByRole("link", { name: id, exact: true }).waitFor();
});

onPage("search finds proteins, aliases, names and terms", "", async (page) => {
  /** @param {string} query */
  const found = (query) => page.fill("#q", query).then(() => listed(page));
  for (const protein of awkward.proteins) {
    const mentioning = idsWhere((row) => (row.best_match + row.go_terms).includes(protein));
    assert.deepEqual(await found(protein.toLowerCase()), [...new Set([...holding(protein), ...mentioning])]);
    assert.equal(await page.locator("#list mark").first().textContent(), protein);
  }
  assert.deepEqual(await found(awkward.alias), holding("SEPT2"));
  assert.deepEqual(
    await found("SEPT2, =1+1"),
    holding("SEPT2").filter((id) => holding("=1+1").includes(id)),
  );
  assert.deepEqual(
    await found(awkward.complex),
    idsWhere((row) => row.best_match.includes("onerror")),
  );
  assert.deepEqual(
    await found(awkward.term),
    idsWhere((row) => row.go_terms.includes(awkward.term)),
  );
  assert.deepEqual(await found("no such thing"), []);
});

onPage("the list filters and sorts", "#complexes", async (page) => {
  await page.selectOption("#novelty", { label: "novel, of either kind" });
  assert.deepEqual(
    await listed(page),
    idsWhere((row) => row.novelty === "novel"),
  );
  await page.selectOption("#tier", "1");
  assert.deepEqual(
    await listed(page),
    idsWhere((row) => row.novelty === "novel" && row.tier === "1"),
  );
  await page.selectOption("#novelty", "");
  await page.selectOption("#tier", "");
  await page.getByRole("button", { name: "Size" }).click();
  const sizes = (await listed(page)).map((id) => Number(rows.find((row) => row.id === id)?.size));
  assert.deepEqual(
    sizes,
    complexes.map((members) => members.length).sort((a, b) => b - a),
  );
});

for (const [view, overlap] of [
  ["novel", "less"],
  ["additions", "half"],
]) {
  onPage(`the ${view} view has its own complexes`, `#${view}`, async (page) => {
    const expected = idsWhere((row) => row.overlap_class === overlap);
    assert.ok(expected.length > 0);
    assert.deepEqual(await listed(page), expected);
  });
}

onPage("a complex opens by keyboard, and again from its link", "#complexes?q=SEPT2", async (page) => {
  const [id] = holding("SEPT2");
  const members = complexes[rows.findIndex((row) => row.id === id)];
  await page.getByRole("link", { name: id, exact: true }).press("Enter");
  await page.locator("#network svg").waitFor();
  assert.deepEqual(await page.locator("#network .node text").allTextContents(), members);
  assert.ok((await page.locator("#elution polyline").count()) >= 2);
  assert.ok((await page.locator("#facts").textContent())?.includes(awkward.complex));

  await page.locator("#members button", { hasText: "SEPT2" }).press("Enter");
  await page.reload();
  const pairs = await page.locator("#evidence td.id").allTextContents();
  assert.equal(pairs.length, Math.min(members.length - 1, 25));
  assert.ok(pairs.every((pair) => pair.includes("SEPT2")));
  assert.match((await page.locator("#evidence").textContent()) ?? "", /pulldowns/);

  const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#network button")]);
  assert.match(readFileSync(await saved.path(), "utf8"), /^<svg .*&lt;\/script&gt;/s);
});

onPage("gene names are shown and found, beside their identifiers", "", async (page) => {
  const [member] = read("genes/complexes.txt").split("\t");
  const gene = member.replace("SIM", "Gene");
  await page.goto(pathToFileURL(join(folder, "genes/report.html")).href);
  for (const query of [gene.toLowerCase(), member]) {
    await page.fill("#q", query);
    assert.ok((await listed(page)).includes("C1"));
    assert.equal(await page.locator("#list mark").first().textContent(), gene);
  }
  await page.getByRole("link", { name: "C1", exact: true }).click();
  await page.locator("#members button", { hasText: `${gene} (${member})` }).waitFor();
  assert.ok((await page.locator("#network .node text").allTextContents()).includes(gene));
});

const addition = rows.find((row) => row.overlap_class === "half");
onPage("new members are marked", `#complex?id=${addition?.id}`, async (page) => {
  const marked = await page.locator("#network .node:has(path) text").count();
  assert.equal(marked, addition?.added_members.split(" ").length);
});

onPage("a link to no complex says so", "#complex?id=C0", async (page) => {
  assert.ok(await page.getByText("No such complex").isVisible());
});

for (const hash of ["#summary", "#complexes", "#additions", "#complex?id=C1"]) {
  /** @param {Page} page */
  const fits = async (page) => assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  onPage(`${hash} fits a phone`, hash, fits, 360);
}
