// The tables of holes and readings: their shape, the keyboard, and pasting. A cell with a value is never hidden.

import { problem } from "./requests.js";

const MOST_HOLES = 200, MOST_CELLS = 3000, DEEPEST = 99;
const GEOMETRY = ["hole", "hole_length", "hole_angle", "hole_dip"];
const form = document.querySelector("form[data-setup]");
const { patterns, readings } = JSON.parse(form.dataset.setup);
const [holeTable, readingTable, pasteProblem] = ["holes", "readings", "paste-problem"].map((id) => document.getElementById(id));
const ticks = [...form.querySelectorAll("[data-key]")];
const maxima = document.getElementById("maxima");
const kind = () => form.elements.kind.value || "prediction";
let holes, depths, touched = false;

const make = (tag, properties = {}, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function cell(name, value, label) {
  const input = make("input", { name, value: value ?? "", size: 1, maxLength: 40, ariaLabel: label });
  return make("td", {}, input);
}

const filled = () => Object.keys(readings).filter((name) => readings[name]);
const typed = (part = "") => filled().some((name) => name.includes(part));
const metresOf = (depth) => parseFloat(depth.replace("_", ".")) || 0;
const holeName = (at) => readingTable.dataset.hole.replace("%", () => holes[at].hole || at + 1);

function adopt(pattern) {
  holes = structuredClone(pattern.holes);
  depths = [...pattern.depths];
  for (const tick of ticks) tick.checked = pattern.keys.includes(tick.dataset.key);
  maxima.checked = depths.includes("max");
  document.getElementById("copied").hidden = !pattern.copied;
}

function drawHoles() {
  const labels = JSON.parse(holeTable.dataset.labels);
  const row = (hole, at) =>
    make("tr", {}, ...GEOMETRY.map((key, place) => cell(`hole.${at}.${key}`, hole[key], `${holeName(at)} ${labels[place]}`)));
  holeTable.replaceChildren(
    make("thead", {}, make("tr", {}, ...labels.map((label) => make("th", {}, label)))),
    make("tbody", {}, ...holes.map(row)),
  );
}

function drawReadings() {
  for (const tick of ticks) tick.checked ||= typed(`.${tick.dataset.key}`);
  const shown = ticks.filter((tick) => tick.checked).map((tick) => tick.dataset);
  const columns = holes.flatMap((_, at) => shown.map((each) => ({ at, ...each })));
  const row = (depth) => {
    const label = depth === "max" ? readingTable.dataset.greatest : depth.replace("_", ".");
    const cells = columns.map(({ at, key, symbol }) => {
      const name = `reading.${at}.${depth}.${key}`;
      const made = cell(name, readings[name], `${holeName(at)} ${label} m ${symbol}`);
      made.classList.toggle("first", key === shown[0].key);
      return made;
    });
    return make("tr", {}, make("th", {}, label), ...cells);
  };
  const wanted = kind() !== "measures" || typed();
  const names = holes.map((_, at) => make("th", { colSpan: shown.length }, holeName(at)));
  readingTable.replaceChildren(
    make(
      "thead",
      {},
      make("tr", {}, make("th", { rowSpan: 2 }, readingTable.dataset.depth), ...names),
      make("tr", {}, ...columns.map(({ symbol }) => make("th", {}, symbol))),
    ),
    make("tbody", {}, ...(wanted ? depths.map(row) : [])),
  );
  document.getElementById("reading").hidden = !wanted;
  document.getElementById("units").textContent = shown.map(({ symbol, unit }) => `${symbol}: ${unit}`).join(" · ");
}

function draw() {
  drawHoles();
  drawReadings();
}

function reshape(change) {
  change();
  touched = true;
  draw();
  form.dispatchEvent(new Event("input"));
}

const fits = (holeCount, depthCount) =>
  holeCount <= MOST_HOLES && (kind() === "measures" || holeCount * depthCount * ticks.filter((tick) => tick.checked).length <= MOST_CELLS);
const nextDepth = () => Math.floor(Math.max(1, ...depths.map(metresOf))) + 1;
const addHole = () => holes.push({ hole: String(Math.max(0, ...holes.map(({ hole }) => Number(hole) || 0)) + 1) });
const addDepth = () => depths.push(String(nextDepth()));

function chooseRows() {
  const wanted = maxima.checked ? ["max"] : patterns[kind()].byDepth;
  const rows = new Set([...depths.filter((depth) => filled().some((name) => name.split(".")[2] === depth)), ...wanted]);
  depths = [...rows].sort((one, other) => metresOf(one) - metresOf(other));
}

function keep(name, value) {
  const [table, at, key] = name.split(".");
  if (table === "reading") readings[name] = value;
  else holes[at][key] = value;
  touched = true;
}

const inputsOf = (table) => [...table.tBodies[0].rows].map((row) => [...row.querySelectorAll("input")]);

function placeOf(input) {
  const table = input.closest("table"), rows = inputsOf(table), row = input.closest("tr").sectionRowIndex;
  return { table, rows, row, column: rows[row].indexOf(input) };
}

function move(event) {
  const { target: input, key, shiftKey, isComposing } = event;
  if (isComposing || !input.matches("input")) return;
  const { rows, row, column } = placeOf(input);
  const whole = input.selectionEnd - input.selectionStart === input.value.length;
  const down = rows[row + 1]?.[column] ?? rows[0][column + 1];
  const up = rows[row - 1]?.[column] ?? rows.at(-1)[column - 1];
  const next = {
    Enter: shiftKey ? up : down,
    ArrowDown: rows[row + 1]?.[column],
    ArrowUp: rows[row - 1]?.[column],
    ArrowLeft: (whole || !input.selectionEnd) && rows[row][column - 1],
    ArrowRight: (whole || input.selectionStart === input.value.length) && rows[row][column + 1],
  }[key];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

// Spreadsheets copy rows as lines, and cells between tabs. A block goes in whole or not at all.
function paste(event) {
  const text = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
  if (!/[\t\n]/.test(text) || !event.target.matches("input")) return;
  event.preventDefault();
  const { table, rows, row, column } = placeOf(event.target);
  let block = text.split(/\r?\n/).map((line) => line.split("\t").map((value) => value.trim()));
  const byDepth = table === readingTable && !column && block.length > 2 && block[0].length > 1;
  if (byDepth && block.every(([first], at) => parseFloat(first) === parseFloat(depths[row]) + at)) {
    block = block.map((cells) => cells.slice(1));
  }
  const more = Math.max(row + block.length - rows.length, 0);
  const room = table === holeTable ? fits(holes.length + more, depths.length) : fits(holes.length, depths.length + more) && nextDepth() + more <= DEEPEST;
  if (!room || block.some((cells) => cells.slice(rows[0].length - column).some(Boolean))) {
    return pasteProblem.replaceChildren(problem(form.dataset.tooWide));
  }
  reshape(() => {
    for (let added = 0; added < more; added++) table === holeTable ? addHole() : addDepth();
    draw();
    const grown = inputsOf(table);
    block.forEach((cells, down) =>
      grown[row + down].slice(column, column + cells.length).forEach((input, across) => keep(input.name, cells[across])),
    );
  });
  inputsOf(table)[row][column].focus();
}

for (const table of [holeTable, readingTable]) {
  table.addEventListener("keydown", move);
  table.addEventListener("paste", paste);
  table.addEventListener("input", ({ target }) => {
    keep(target.name, target.value);
    if (target.name.endsWith(".hole")) drawReadings();
  });
}
form.addEventListener("input", ({ target }) => {
  pasteProblem.replaceChildren();
  if (target.name === "kind" && (!touched || !holes.length) && !typed()) adopt(patterns[kind()]);
  if (target === maxima) chooseRows();
  if (target.name === "kind" || target.dataset.key || target === maxima) draw();
});
document.getElementById("add-hole").addEventListener("click", () => fits(holes.length + 1, depths.length) && reshape(addHole));
document.getElementById("add-depth").addEventListener("click", () => nextDepth() <= DEEPEST && reshape(addDepth));
document.getElementById("remove-hole").addEventListener("click", () => {
  if (typed(`reading.${holes.length - 1}.`)) pasteProblem.replaceChildren(problem(form.dataset.holeRead));
  else if (holes.length > 1) reshape(() => holes.pop());
});

// The server says which cells reach a limit.
new MutationObserver(() => {
  const reached = form.querySelector("[data-reached]")?.dataset.reached.split(" ") ?? [];
  for (const input of readingTable.querySelectorAll("input")) input.classList.toggle("reached", reached.includes(input.name));
}).observe(document.getElementById("result"), { childList: true });

// A save that fails leaves its notice on the page, and what was typed is then still unsaved.
let saving = false;
form.querySelector("[data-post]").addEventListener("click", () => (saving = true));
new MutationObserver(() => (saving = false)).observe(document.getElementById("notice"), { childList: true });
addEventListener("beforeunload", (event) => touched && !saving && event.preventDefault());

adopt(patterns[kind()] ?? patterns.prediction);
draw();
