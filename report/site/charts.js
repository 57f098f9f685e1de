// Interactive trends, drawn as SVG from the chartData of site_trends.go. It uses the helpers of tables.js.
"use strict";

const origins = ["commit", "dirty", "outside"];

function svgElement(parent, tag, attributes, text = "") {
  const made = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

// Returns the name and size of the unit that suits a value.
function unitFor(line, value) {
  const [names, factor] = { ns: [["ns", "µs", "ms", "s"], 1000], bytes: [["bytes", "KiB", "MiB", "GiB"], 1024] }[line.unit] ?? [[""], 2];
  const power = Math.min(names.length - 1, Math.floor(Math.log(Math.max(1, value)) / Math.log(factor)));
  return [names[power], factor ** power];
}

function spellValue(line, value) {
  const [name, size] = unitFor(line, value);
  return name ? `${Number((value / size).toPrecision(3))} ${name}` : spellCount(value);
}

// Returns the title of the value axis, and round ticks that enclose the points which are not off the scale.
function valueAxis(line, points) {
  const onScale = points.filter((p) => !p.off);
  let low = Infinity, high = -Infinity;
  for (const p of onScale.length ? onScale : points) [low, high] = [Math.min(low, p.lo ?? p.y), Math.max(high, p.hi ?? p.y)];
  const [name, size] = unitFor(line, high);
  // For a noisy metric, a narrower scale would make noise look like news.
  const margin = Math.max(1, 0.05 * (high - low), line.unit ? (0.1 * high - (high - low)) / 2 : 0);
  [low, high] = [(low < 0 ? low - margin : Math.max(0, low - margin)) / size, (high + margin) / size];
  const least = Math.max(1 / size, (high - low) / 5), power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const ticks = [];
  for (let i = Math.floor(low / step); i <= Math.ceil(high / step); i++) {
    ticks.push({ value: i * step * size, label: (i * step + 0).toLocaleString("en-US", { maximumFractionDigits: 6 }) });
  }
  return { title: name ? `${line.axis} (${name})` : line.axis, ticks };
}

class Plot {
  constructor(box, data, line, span) {
    const last = line.points.at(-1).x;
    Object.assign(this, { data, line, points: line.points.filter((p) => !span || p.x > last - span) });
    const axis = valueAxis(line, this.points), first = this.points[0].x;
    this.width = box.clientWidth;
    this.area = { left: 30 + 7 * Math.max(...axis.ticks.map((t) => t.label.length)), right: this.width - 30, top: 22, bottom: 200 };
    const { left, right, top, bottom } = this.area, low = axis.ticks[0].value, high = axis.ticks.at(-1).value;
    const margin = Math.max(0.5, 0.01 * (last - first));
    this.room = (right - left) / (last - first + 2 * margin);
    this.x = (slot) => left + (slot - first + margin) * this.room;
    this.y = (value) => bottom - ((Math.min(high, Math.max(low, value)) - low) / (high - low)) * (bottom - top);
    this.svg = svgElement(box, "svg", { height: bottom + 42, tabindex: 0, role: "img", "aria-label": this.describe(box.dataset.series) });
    this.readout = box.appendChild(element("p", { className: "readout", ariaLive: "polite" }));
    this.drawAxes(axis);
    this.drawBreaks();
    this.drawPoints();
    this.listen();
    this.select(this.points.length - 1);
  }

  // For those who cannot see the chart.
  describe(series) {
    const at = (p) => `${spellValue(this.line, p.y)} at ${this.data.runs[p.r].label}`;
    const course = this.points.length > 1 ? `from ${at(this.points[0])} to ${at(this.points.at(-1))}` : at(this.points[0]);
    return `${series}: ${this.line.pass ? this.line.pass + ", " : ""}${this.line.name}, ${course}`;
  }

  add(tag, attributes, text) {
    return svgElement(this.svg, tag, attributes, text);
  }

  drawAxes({ title, ticks }) {
    const { left, right, top, bottom } = this.area, middle = { "text-anchor": "middle" };
    for (const { value, label } of ticks) {
      this.add("path", { class: "grid", d: `M${left} ${this.y(value)}H${right}` });
      this.add("text", { x: left - 6, y: this.y(value) + 4, "text-anchor": "end" }, label);
    }
    this.add("text", { ...middle, transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)` }, title);
    this.add("text", { ...middle, x: (left + right) / 2, y: bottom + 36 }, "commit, oldest first");
    let limit = Infinity;
    for (const p of this.points.toReversed()) {
      if (this.x(p.x) > limit) continue;
      this.add("path", { class: "grid", d: `M${this.x(p.x)} ${bottom}v5` });
      this.add("text", { ...middle, x: this.x(p.x), y: bottom + 18 }, this.data.runs[p.r].label);
      limit = this.x(p.x) - 76;
    }
  }

  // From the right, so that in a crowd it is the newest that are shown.
  drawBreaks() {
    let ruleLimit = Infinity, labelLimit = Infinity;
    for (let i = this.points.length - 1; i > 0; i--) {
      const p = this.points[i], x = this.x((p.x + this.points[i - 1].x) / 2);
      if (!p.break || x > ruleLimit) continue;
      this.add("path", { class: "rule", d: `M${x} ${this.area.top - 4}V${this.area.bottom}` });
      ruleLimit = x - 6;
      if (x > labelLimit) continue;
      this.add("text", { x, y: this.area.top - 8, "text-anchor": "middle" }, p.break);
      labelLimit = x - 64;
    }
  }

  // One path for each kind of mark keeps thousands of points quick.
  drawPoints() {
    const paths = { spread: "", line: "", commit: "", outside: "", dirty: "", failed: "", shift: "" };
    const r = Math.min(3.5, Math.max(2, this.room / 2.5));
    const shifts = this.points.filter((p) => p.shift).sort((a, b) => Math.abs(b.shift) - Math.abs(a.shift));
    const marked = new Set(shifts.slice(0, this.width / 40));
    let pen = "M";
    for (const [i, p] of this.points.entries()) {
      const at = `${this.x(p.x).toFixed(1)} ${this.y(p.y).toFixed(1)}`, origin = origins[this.data.runs[p.r].origin ?? 0];
      if (p.break) pen = "M";
      if (origin !== "dirty") [paths.line, pen] = [paths.line + pen + at, "L"];
      if (p.n) paths.spread += `M${this.x(p.x)} ${this.y(p.lo ?? 0)}V${this.y(p.hi ?? 0)}`;
      if (origin === "dirty") paths.dirty += `M${at}m0 ${-r - 1}l${r + 1} ${2 * r + 1}h${-2 * r - 2}z`;
      else if (origin === "outside") paths.outside += `M${at}m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}z`;
      else if (this.room >= 5 || (this.points[i + 1]?.break ?? i === this.points.length - 1)) {
        paths.commit += `M${at}m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
      }
      if (p.incomplete) paths.failed += `M${at}m-5 -5l10 10m0 -10l-10 10`;
      if (marked.has(p)) paths.shift += `M${at}m-7 0l7 -7l7 7l-7 7z`;
    }
    for (const [name, d] of Object.entries(paths)) this.add("path", { class: name, d });
    this.svg.querySelector(".spread").style.strokeWidth = Math.min(4, Math.max(1, this.room));
    this.cursor = this.add("path", { class: "cursor" });
  }

  listen() {
    const nearest = (event) => {
      const box = this.svg.getBoundingClientRect();
      // Mostly across, but a change point draws the pointer, since in a long history it is less than a pixel wide.
      const distance = (p) => {
        const across = Math.abs(this.x(p.x) - event.clientX + box.left), up = Math.abs(this.y(p.y) - event.clientY + box.top);
        return across + up / 100 - (p.shift && up < 8 && this.room < 3 ? 6 : 0);
      };
      return this.points.reduce((best, p, i) => (distance(p) < distance(this.points[best]) ? i : best), 0);
    };
    const open = () => this.readout.querySelector("a.open")?.click();
    this.svg.onpointermove = (event) => this.select(nearest(event), true);
    this.svg.onpointerleave = () => this.cursor.removeAttribute("d");
    this.svg.onclick = (event) => {
      this.select(nearest(event), true);
      if (event.pointerType !== "touch") open(); // a finger cannot point, so it takes the link below
    };
    this.svg.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) this.select(Math.min(this.points.length - 1, Math.max(0, this.selected + step)), true);
      if (event.key === "Enter") open();
    };
  }

  select(index, pointed) {
    const p = this.points[(this.selected = index)], run = this.data.runs[p.r], from = this.line.points[p.p];
    const spell = (value) => spellValue(this.line, value ?? 0), facts = [spell(p.y)];
    if (p.n && p.lo !== p.hi) facts.push(`${p.n} runs, ${spell(p.lo)} to ${spell(p.hi)}`);
    if (p.break) facts.push(`${p.break} changed here`);
    if (from && !p.apart) facts.push(`${spellChange(from.y, p.y)} since ${this.data.runs[from.r].label}`);
    if (p.shift) facts.push(`change point, ${spellChange(1, 1 + p.shift)}`);
    if (p.incomplete) facts.push("incomplete");
    const page = from && `compare-${from.r}-${p.r}.html`, linked = this.data.comparisons.includes(page), links = [];
    if (linked) links.push(element("a", { className: "open", href: page }, "Open the comparison"), " ");
    else if (from) links.push(element("code", {}, `optbench report ${from.r} ${p.r}`), " writes its comparison. ");
    if (this.line.image) links.push(element("a", { href: this.line.image, style: "float: right" }, "PNG"));
    this.readout.replaceChildren(
      element("span", {}, element("strong", {}, run.label), " ", element("bdi", {}, run.subject ?? ""), ` · ${run.date}`),
      element("span", {}, facts.join(" · ")), element("span", {}, ...links));
    this.svg.style.cursor = linked ? "pointer" : "";
    if (pointed) this.cursor.setAttribute("d", `M${this.x(p.x)} ${this.area.top}V${this.area.bottom}`);
  }
}

// Adds the names that a list does not offer yet.
function offer(select, names) {
  const offered = new Set([...select.options].map((option) => option.value));
  for (const name of new Set(names)) if (!offered.has(name)) select.append(new Option(name, name));
}

function showCharts(data) {
  const span = document.getElementById("span");
  for (const box of document.querySelectorAll("[data-charts]")) {
    const all = data.groups[box.dataset.charts] ?? [];
    const choice = document.getElementById(box.dataset.choice), pass = document.getElementById(box.dataset.pass);
    const lines = () => all.filter((line) => line.pass === pass?.value);
    const offerLines = () => offer(choice, lines().map((line) => line.name));
    let width;
    const draw = () => {
      const line = lines().find(({ name }) => name === choice.value);
      box.replaceChildren(line ? "" : element("p", { className: "notes" }, "Not measured."));
      if (line) new Plot(box, data, line, Number(span?.value));
      width = box.clientWidth;
    };
    // Another pass has other rewrites. What both have stays chosen.
    const choosePass = () => {
      const chosen = choice.value;
      choice.replaceChildren();
      offerLines();
      if (lines().some(({ name }) => name === chosen)) choice.value = chosen;
      draw();
    };
    if (pass) offer(pass, all.map((line) => line.pass));
    offerLines();
    pass?.addEventListener("change", choosePass);
    choice.addEventListener("change", draw);
    span?.addEventListener("change", draw);
    addEventListener("resize", () => width !== box.clientWidth && draw());
    addEventListener("pageshow", pass ? choosePass : draw); // after the browser has restored the choices
  }
}

{
  const data = document.getElementById("chart-data");
  if (data) showCharts(JSON.parse(data.textContent));
}
