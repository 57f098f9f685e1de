// A comparison's table of functions, and the page of each, from the functionTable of site_table.go. It uses the helpers of tables.js.
"use strict";

const table = JSON.parse(document.getElementById("function-data").textContent);
const comparison = document.querySelector(".comparison");
const nameOf = (row) => row.n ?? row.f;

// An address names a function, and not a place in the table, so it means the same in every report.
function addressOf(row) {
  const { workload, pipeline } = table.series[row.s];
  return "#" + new URLSearchParams({ function: row.f, module: row.m, workload, pipeline });
}

function diffCommand(symbol, flags = {}) {
  const quote = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
  const given = Object.entries(flags).filter(([, value]) => value).map(([flag, value]) => ` --${flag} ${quote(value)}`);
  return `optbench diff ${quote(symbol)} ${table.sides}${given.join("")}`;
}

// What can be said of a function that the table lacks.
function whyUnlisted(command) {
  const leftOut = table.differing - table.rows.length;
  if (leftOut === 0) return ["Every function that changed is listed, so any other is unchanged, or is in neither run."];
  return [`This page leaves out ${spellCount(leftOut)} of the functions that changed, so one that is not listed may have changed too. `,
    element("code", {}, command), " tells."];
}

// The table

function functionColumns() {
  const text = (heading, className, key) => ({ heading, key, cell: (row) => element("td", { className }, key(row)) });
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
  const name = (row) => element("td", { className: "name" },
    element("a", { href: addressOf(row) }, element("code", { title: row.full ?? nameOf(row) }, nameOf(row))),
    element("span", { className: "change" }, row.inl ? `${row.m}; ${row.inl}` : row.m));
  return [
    { heading: "Function", key: nameOf, cell: name },
    ...size("Instructions", "i"),
    ...size("Code bytes", "b"),
    text("Pass", "pass", (row) => row.p ?? ""),
    text("Outcome", "", (row) => row.k.replace("_", " ")),
    text("Workload / pipeline", "", (row) => table.series[row.s].name),
  ];
}

function offerOutcomes(select) {
  const listed = {};
  for (const row of table.rows) listed[row.k] = (listed[row.k] ?? 0) + 1;
  for (const [kind, count] of Object.entries(listed)) {
    const share = count < table.counts[kind] ? `${spellCount(count)} of ${spellCount(table.counts[kind])}` : spellCount(count);
    select.append(new Option(`${kind.replace("_", " ")} (${share})`, kind));
  }
}

function showFunctions(section) {
  const step = 100;
  const [search, kind, change, matches, unlisted, more, head, body] =
    ["#search", "#kind", "#change", "#matches", "#unlisted", ".more", "thead tr", "tbody"].map((selector) => section.querySelector(selector));
  const columns = functionColumns(), rows = [...table.rows];
  const searchText = (row) => (row.text ??= [row.f, row.n, row.full, row.m, row.p, table.series[row.s].name].join(" ").toLowerCase());
  const show = (limit = step) => {
    const query = search.value.trim(), words = query ? query.toLowerCase().split(/\s+/) : [];
    const found = rows
      .filter((row) => !kind.value || row.k === kind.value)
      .filter((row) => !change?.value || row.c?.includes(Number(change.value)))
      .filter((row) => words.every((word) => searchText(row).includes(word)));
    body.replaceChildren(...found.slice(0, limit).map((row) => element("tr", {}, ...columns.map((column) => column.cell(row)))));
    matches.value = `${spellCount(found.length)} of ${spellCount(rows.length)}`;
    const inDoubt = rows.length < table.differing || (found.length === 0 && !kind.value && !change?.value);
    unlisted.replaceChildren(...(query && inDoubt ? whyUnlisted(diffCommand(query)) : []));
    more.hidden = found.length <= limit;
  };
  offerOutcomes(kind);
  for (const link of document.querySelectorAll("[data-change]")) {
    change.append(new Option(`${link.dataset.change}. ${link.parentElement.querySelector(".title").textContent}`, link.dataset.change));
    link.onclick = () => {
      [search.value, kind.value, change.value] = ["", "", link.dataset.change];
      show();
    };
  }
  head.append(...columns.map((column) => element("th", { className: column.number ? "n" : "" }, column.heading)));
  sortOnClick([...head.cells], (column, sign) => {
    rows.sort((a, b) => sign * order(columns[column].key(a), columns[column].key(b)));
    show();
  });
  section.querySelector(".controls").oninput = () => show();
  more.onclick = () => show(body.rows.length + 5 * step);
  // After Back, the browser fills the controls in again, and tells nobody.
  addEventListener("pageshow", () => setTimeout(() => show(Math.max(step, body.rows.length))));
  show();
}

// The page of a function

const pages = new Map(); // by row

// The files in the comparison's folder call this. Another stamp means that the report was written again while this page was open.
function addFunctionPages(stamp, byRow) {
  if (stamp !== comparison.dataset.stamp) return;
  for (const [row, html] of Object.entries(byRow)) pages.set(table.rows[row], html);
}

function loadPage(row) {
  return new Promise((resolve) => {
    if (pages.has(row) || !row.file) return resolve();
    document.head.append(element("script", { src: `${table.folder}/${row.file}.js`, onload: resolve, onerror: resolve }));
  });
}

async function functionContent(row, command) {
  const note = (...content) => element("p", {}, ...content);
  if (!row) return [note("This function is not listed in this comparison. ", ...whyUnlisted(command))];
  await loadPage(row);
  if (pages.has(row)) {
    // The program has escaped all that is in it.
    return [element("div", { innerHTML: pages.get(row) }), element("p", { className: "notes" }, "In a terminal: ", element("code", {}, command))];
  }
  const why = row.file ? "Its diff could not be loaded. If the report was written again, reload this page." : "This page has no room for its diff.";
  return [note(why, " This prints it:"), element("pre", {}, command)];
}

function followAddress() {
  const section = document.getElementById("function"), title = document.title;
  let place; // to which the comparison was scrolled
  const follow = async () => {
    const address = location.hash;
    const { function: symbol, module, workload, pipeline } = Object.fromEntries(new URLSearchParams(address.slice(1)));
    const wasOpen = !section.hidden;
    if (symbol === undefined) {
      [section.hidden, comparison.hidden, document.title] = [true, false, title];
      if (wasOpen && place !== undefined) scrollTo(0, place);
      else if (wasOpen) document.getElementById(address.slice(1))?.scrollIntoView();
      return;
    }
    const row = table.rows.find((row) => row.f === symbol && row.m === module &&
      table.series[row.s].workload === workload && table.series[row.s].pipeline === pipeline);
    const content = await functionContent(row, diffCommand(symbol, { workload, pipeline, module }));
    if (address !== location.hash) return;
    if (!wasOpen && document.readyState === "complete") place = scrollY;
    const heading = section.querySelector("h1");
    heading.replaceChildren(element("code", {}, row ? row.full ?? nameOf(row) : symbol));
    section.lastElementChild.replaceChildren(...content);
    [section.hidden, comparison.hidden, document.title] = [false, true, `${row ? nameOf(row) : symbol} · ${title}`];
    heading.focus({ preventScroll: true });
    scrollTo(0, 0);
  };
  addEventListener("hashchange", follow);
  follow();
}

for (const link of document.querySelectorAll("[data-row]")) link.href = addressOf(table.rows[link.dataset.row]);
if (table.rows.length > 0) showFunctions(document.getElementById("functions"));
followAddress();
