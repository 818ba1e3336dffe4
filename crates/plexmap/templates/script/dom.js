// Building the page. Strings become text nodes, never markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: Event) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function is a listener for the event of that name.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {number | undefined} value */
export function decimal(value) {
  return value === undefined ? "–" : value.toFixed(2);
}

/** @param {number | undefined} value */
export function pValue(value) {
  if (value === undefined) return "–";
  return value > 0 && value < 0.001 ? value.toExponential(0) : value.toFixed(3);
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child | Child[]} cell
 * @property {string} [kind] A class for its cells.
 */

/**
 * A table that shows its rows a page at a time. On a phone each row is a card.
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {number} page
 * @param {HTMLElement[]} headers
 */
export function pagedTable(columns, rows, page, headers = columns.map((column) => headerCell(column))) {
  const body = html("tbody");
  const more = html("button", { class: "more", click: () => extend() });
  const extend = () => {
    for (const row of rows.slice(body.children.length, body.children.length + page)) {
      const cells = columns.map(({ title, cell, kind }) =>
        html("td", { class: kind, "data-title": title }, ...[cell(row)].flat()),
      );
      body.append(html("tr", {}, ...cells));
    }
    const left = rows.length - body.children.length;
    more.textContent = `Show more (${left.toLocaleString("en")} left)`;
    more.hidden = left === 0;
  };
  extend();
  const table = html("table", { class: "cards" }, html("thead", {}, html("tr", {}, ...headers)), body);
  return html("div", {}, table, more);
}

/**
 * @param {{title: string, kind?: string}} column
 * @param {Child} content
 */
export function headerCell(column, content = column.title) {
  return html("th", { scope: "col", class: column.kind }, content);
}

/**
 * @param {string} name
 * @param {() => Element} drawing
 */
export function saveButton(name, drawing) {
  const click = () => {
    const text = new XMLSerializer().serializeToString(drawing());
    const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
    html("a", { href, download: `${name}.svg` }).click();
  };
  return html("button", { click }, "Save as SVG");
}
