// Selecting the cells of a table as in a spreadsheet: drag, Shift, Ctrl, the headers and the arrow keys.
// An area is [top, left, bottom, right], counted from 0. Each cell has its own in `data-at`.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const areaOf = (cell) => cell.dataset.at.split(",").map(Number);
const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
const span = (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
const letters = (column) => (column >= 26 ? letters(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));

export const cellName = (row, column) => `${letters(column)}${row + 1}`;
export const areaName = ([top, left, bottom, right]) => [...new Set([cellName(top, left), cellName(bottom, right)])].join(":");

// `frame` holds the table, which may be replaced. `changed` is called after each change of the selection.
export function selectCells(frame, changed) {
  let areas = [];
  let anchor;
  let corner;
  let dragging = false;
  const cells = () => [...frame.querySelectorAll("td[data-at]")];
  const cellAt = (area) => area && cells().find((cell) => overlap(areaOf(cell), area));

  function draw() {
    const cursor = cellAt(anchor);
    for (const cell of cells()) {
      cell.ariaSelected = areas.some((area) => overlap(area, areaOf(cell)));
      cell.classList.toggle("cursor", cell === cursor);
    }
    changed();
  }

  function pointedAt(target) {
    const { at, row, column } = target.closest("td, th")?.dataset ?? {};
    const last = cells().map(areaOf).reduce(span, [0, 0, 0, 0]);
    if (row) return [Number(row), 0, Number(row), last[3]];
    if (column) return [0, Number(column), last[2], Number(column)];
    return at?.split(",").map(Number);
  }

  function extendTo(area) {
    corner = area;
    areas[areas.length - 1] = span(anchor, area);
    draw();
  }

  function begin(area, adding) {
    areas = adding ? [...areas, area] : [area];
    anchor = corner = area;
    draw();
  }

  frame.addEventListener("pointerdown", (event) => {
    const area = event.button === 0 && pointedAt(event.target);
    if (!area) return;
    // A finger scrolls the sheet and cannot drag, so its second tap ends the range that its first began.
    const secondTap = event.pointerType === "touch" && anchor && anchor === corner && !overlap(anchor, area);
    if ((event.shiftKey && anchor) || secondTap) extendTo(area);
    else begin(area, event.ctrlKey || event.metaKey);
    dragging = event.pointerType !== "touch";
  });
  frame.addEventListener("pointerover", (event) => {
    const area = dragging && event.buttons && pointedAt(event.target);
    if (area) extendTo(area);
  });
  addEventListener("pointerup", () => (dragging = false));
  frame.addEventListener("keydown", (event) => {
    if (!STEPS[event.key]) return;
    event.preventDefault();
    const [down, across] = STEPS[event.key];
    const from = (event.shiftKey ? corner : anchor) ?? [-down, -across, -down, -across];
    const [row, column] = [from[down > 0 ? 2 : 0] + down, from[across > 0 ? 3 : 1] + across];
    const next = cellAt([row, column, row, column]);
    if (!next) return;
    if (event.shiftKey && anchor) extendTo(areaOf(next));
    else begin(areaOf(next), false);
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
  });

  return {
    areas: () => areas,
    cursor: () => cellAt(anchor),
    redraw: draw,
    // After a meaning is given, a tap begins a new range.
    settle: () => (corner = anchor && [...anchor]),
    clear: () => ((areas = []), (anchor = corner = undefined), draw()),
  };
}
