// Routing. The address after `#` holds the whole state of the page, so that any view can be shared.

import { showComplex } from "./complex.js";
import { data } from "./data.js";
import { byId } from "./dom.js";
import { complexList } from "./list.js";

const LISTS = ["complexes", "novel", "additions"];
const CONTROLS = ["q", "tier", "novelty"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));

function address() {
  const [view, query] = location.hash.slice(1).split("?");
  return {
    view: [...LISTS, "complex"].includes(view) ? view : "summary",
    options: new URLSearchParams(query),
  };
}

/**
 * Changes options of the view, without a step in the history. A search from elsewhere opens the list.
 * @param {Record<string, string>} changes An empty value removes the option.
 */
function changeOptions(changes) {
  const { view, options } = address();
  if ("q" in changes && !LISTS.includes(view)) {
    history.pushState(null, "", `#complexes?${new URLSearchParams(changes)}`);
  } else {
    for (const [name, value] of Object.entries(changes)) {
      if (value) options.set(name, value);
      else options.delete(name);
    }
    history.replaceState(null, "", `#${view}?${options}`);
  }
  const focused = document.activeElement?.id;
  render();
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function render() {
  const { view, options } = address();
  const position = view === "complex" ? data.complexes.findIndex(({ id }) => id === options.get("id")) : 0;
  const shown = position < 0 ? "missing" : view;
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-views]"))) {
    part.hidden = !part.dataset.views?.split(" ").includes(shown);
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${view}` ? "page" : null;
  }
  for (const control of CONTROLS) control.value = options.get(control.id) ?? "";
  if (shown === "complex") showComplex(position, options, changeOptions);
  if (LISTS.includes(view)) {
    const { status, table } = complexList(view, options, changeOptions);
    byId("status").textContent = status;
    byId("list").replaceChildren(table);
  }
  document.title = `${shown === "complex" ? `${options.get("id")} · ` : ""}plexmap report`;
}

for (const control of CONTROLS) {
  control.addEventListener("input", () => changeOptions({ [control.id]: control.value }));
}
addEventListener("hashchange", () => {
  render();
  byId("main").focus({ preventScroll: true });
  scrollTo(0, 0);
});
render();
