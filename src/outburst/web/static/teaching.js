// The page on which a form is taught. The server keeps the marks, and draws the sheet and its tests anew
// after each step.

import { ask, asNode, place } from "./requests.js";
import { areaName, cellName, selectCells } from "./selection.js";

const PIECE = /[^\s,;:=/×、。()]+/g;
const LIST = /\d[、,; ] ?[\d.]+[、,; ] ?\d/;

const byId = (id) => document.getElementById(id);
const lesson = byId("lesson");
const text = byId("text");
const selection = selectCells(byId("sheet"), showCursor);
let turn = Promise.resolve();

function showCursor() {
  const written = selection.cursor()?.dataset.text ?? "";
  byId("address").value = selection.areas().map(areaName).join(", ");
  text.value = written;
  text.setSelectionRange(0, 0);
  const pieces = [...written.matchAll(PIECE)];
  byId("list").hidden = !LIST.test(written);
  byId("depths").value = "";
  byId("pieces-hint").hidden = written.length < 6 && pieces.length < 2;
  byId("pieces").replaceChildren(...(pieces.length > 1 && byId("list").hidden ? pieces.map(pieceButton) : []));
}

function pieceButton(piece) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "small", textContent: piece[0] });
  button.addEventListener("click", () => {
    for (const other of byId("pieces").children) other.ariaPressed = other === button;
    text.focus();
    text.setSelectionRange(piece.index, piece.index + piece[0].length);
  });
  return button;
}

function selected() {
  const at = selection.cursor()?.dataset.at.split(",").map(Number) ?? [0, 0];
  // The server counts characters, and a text box counts UTF-16 units.
  const span = [text.selectionStart, text.selectionEnd].map((end) => [...text.value.slice(0, end)].length);
  return {
    cells: selection.areas().map(areaName),
    cursor: cellName(...at),
    span: span[0] < span[1] ? span : null,
    depths: byId("depths").value,
  };
}

function allowKeeping() {
  byId("keep").disabled = lesson.ariaBusy === "true" || !lesson.querySelector("[data-keepable]");
}

// Steps are sent one after another, so that quick clicks are applied in their order.
function send(step) {
  const body = new Blob([JSON.stringify({ draft: lesson.dataset.draftId, ...step })], { type: "application/json" });
  lesson.ariaBusy = true;
  allowKeeping();
  selection.settle();
  const own = (turn = turn.then(async () => {
    try {
      const html = await (await ask("/teach/step", { method: "POST", body })).text();
      const { scrollTop, scrollLeft } = byId("sheet");
      const before = [text.value, text.selectionStart, text.selectionEnd];
      place(html);
      byId("sheet").scrollTo(scrollLeft, scrollTop);
      byId("refusal").replaceChildren();
      selection.redraw();
      // The user may have chosen the next part meanwhile.
      if (text.value === before[0]) text.setSelectionRange(before[1], before[2]);
    } catch (failure) {
      byId("refusal").replaceChildren(asNode(failure));
    }
    if (turn === own) lesson.ariaBusy = false;
    allowKeeping();
  }));
  text.setSelectionRange(0, 0);
}

lesson.addEventListener("click", ({ target }) => {
  if (target.dataset.meaning) send({ meaning: target.dataset.meaning, ...selected() });
  else if (target.dataset.action) send({ action: target.dataset.action });
});
byId("sheet").addEventListener("keydown", (event) => {
  if (event.key === "Delete") send({ meaning: "nothing", ...selected() });
  else if (event.key === "z" && (event.ctrlKey || event.metaKey)) send({ action: "undo" });
});
byId("which-sheet")?.addEventListener("change", ({ target }) => {
  selection.clear();
  send({ action: "sheet", sheet: Number(target.value) });
});
allowKeeping();
