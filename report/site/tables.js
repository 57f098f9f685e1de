// Sorting for tables, and what the other scripts share. Names reach the page only as text nodes.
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
