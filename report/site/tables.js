// Sorting for tables, and a comparison's table of functions. Names reach the page only as text nodes.
"use strict";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const spellCount = (n) => n.toLocaleString("en-US");

function spellChange(base, head) {
  if (base === head) return "0%";
  if (base === 0) return "from 0";
  const percent = (100 * Math.abs(head - base)) / Math.abs(base);
  return (head > base ? "+" : "-") + (percent < 0.01 ? "<0.01" : percent.toFixed(2)) + "%";
}

// Turns headings into buttons, which call sort with their column and 1 or -1. Numbers begin with the largest.
function sortOnClick(headings, sort) {
  headings.forEach((heading, column) => {
    const onclick = () => {
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.classList.contains("n");
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = descending ? "descending" : "ascending";
      sort(column, descending ? -1 : 1);
    };
    heading.append(element("button", { onclick }, ...heading.childNodes));
  });
}

// Numbers come before text.
function order(a, b) {
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

function cellValue(cell) {
  const text = cell.textContent.replace(/[,<]/g, "");
  const value = parseFloat(text) * ({ µs: 1e3, ms: 1e6, s: 1e9 }[text.split(" ")[1]] ?? 1);
  return text === "-" ? -Infinity : Number.isNaN(value) ? text : value;
}

for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0];
  sortOnClick([...table.tHead.rows[0].cells], (column, sign) => {
    body.append(...[...body.rows].sort((a, b) => sign * order(cellValue(a.cells[column]), cellValue(b.cells[column]))));
  });
}

function functionColumns(series) {
  const text = (heading, key, className = "") => ({ heading, key, cell: (row) => element("td", { className }, key(row)) });
  const size = (heading, field) => {
    const sides = (row) => row[field] ?? [0, 0];
    const delta = (row) => sides(row)[1] - sides(row)[0];
    const trend = (row) => (delta(row) > 0 ? "worse" : delta(row) < 0 && !row.inc ? "better" : ""); // smaller without a verdict is not better
    const cell = (row, ...content) => element("td", { className: "n " + trend(row) }, ...(row[field] ? content : []));
    const both = (row) => element("span", { className: "change" }, sides(row).map(spellCount).join(" → "));
    return [
      { heading, number: true, key: delta, cell: (row) => cell(row, (delta(row) > 0 ? "+" : "") + spellCount(delta(row)), both(row)) },
      { heading: "%", number: true, key: (row) => delta(row) / sides(row)[0] || 0, cell: (row) => cell(row, spellChange(...sides(row))) },
    ];
  };
  const name = (row) => {
    const shown = element("code", { title: row.f }, row.f.length > 140 ? row.f.slice(0, 139) + "…" : row.f);
    return element("td", { className: "name" }, row.id ? element("a", { href: "#" + row.id }, shown) : shown,
      element("span", { className: "change" }, row.m));
  };
  return [
    { heading: "Function", key: (row) => row.f, cell: name },
    ...size("Instructions", "i"),
    ...size("Code bytes", "b"),
    text("First diverges at", (row) => row.p ?? ""),
    text("Kind", (row) => row.k.replace("_", " ")),
    text("Series", (row) => series[row.s]),
  ];
}

function showFunctions(section, { series, rows }) {
  const step = 100;
  const [search, kind, matches, more, head, body] =
    ["#search", "#kind", "#matches", ".more", "thead tr", "tbody"].map((selector) => section.querySelector(selector));
  const columns = functionColumns(series);
  const show = (limit) => {
    const words = search.value.toLowerCase().split(/\s+/);
    const found = rows.filter((row) => (!kind.value || row.k === kind.value) && words.every((word) => row.text.includes(word)));
    body.replaceChildren(...found.slice(0, limit).map((row) => element("tr", {}, ...columns.map((column) => column.cell(row)))));
    matches.value = `${spellCount(found.length)} of ${spellCount(rows.length)}`;
    more.hidden = found.length <= limit;
  };
  for (const row of rows) row.text = [row.f, row.sym, row.m, row.p, series[row.s]].join(" ").toLowerCase();
  for (const name of new Set(rows.map((row) => row.k))) kind.append(new Option(name.replace("_", " "), name));
  head.append(...columns.map((column) => element("th", { className: column.number ? "n" : "" }, column.heading)));
  sortOnClick([...head.cells], (column, sign) => {
    rows.sort((a, b) => sign * order(columns[column].key(a), columns[column].key(b)));
    show(step);
  });
  search.oninput = kind.onchange = () => show(step);
  more.onclick = () => show(body.rows.length + 5 * step);
  show(step);
}

{
  const data = document.getElementById("function-data");
  if (data) showFunctions(data.parentElement, JSON.parse(data.textContent));
}
