// Marking without the mouse.

import { sortAgain, turn, undoAndShow } from "./actions.js";
import { announce, byId } from "./dom.js";
import { currentRow, focus, move } from "./list.js";
import { state } from "./store.js";

const DECIMAL_PATIENCE_MS = 1500;
let lastDigit = null;

const PAGE_KEYS = {
  arrowdown: () => move(1),
  j: () => move(1),
  arrowup: () => move(-1),
  k: () => move(-1),
  n: () => turn(1),
  b: () => turn(-1),
  s: sortAgain,
  u: undoAndShow,
  "?": () => byId("help").showModal(),
};
const ROW_KEYS = {
  enter: (row) => (row.accept() ? advance() : startTyping(row, "")),
  delete: (row) => row.remove(),
  backspace: (row) => row.remove(),
  p: (row) => startTyping(row, ""),
  ".": startDecimals,
  ",": startDecimals,
  arrowright: (row) => focusItem(row, 1),
  arrowleft: (row) => focusItem(row, -1),
  w: (row) => row.part("details")?.toggleAttribute("open"),
  ...Object.fromEntries([..."0123456789"].map((digit) => [digit, (row) => giveDigit(row, digit)])),
};

export function onKey(event) {
  const action = state.question && !document.querySelector("dialog[open]") && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionFor(event) {
  const { target } = event;
  const key = event.key.toLowerCase();
  const row = currentRow()?.node.contains(target) ? currentRow() : null;
  if (target === row?.field) return { enter: () => finishTyping(row), escape: () => cancelTyping(row) }[key];
  if (target.matches("input:not([type=checkbox])") || event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return key === "z" && !event.shiftKey ? undoAndShow : null;
  // A key held down must not mark its way through the list.
  if (row && event.repeat && key in ROW_KEYS) return () => {};
  const entersRow = target === row?.node || target.matches(".item");
  if (row && key in ROW_KEYS && (key !== "enter" || entersRow)) return () => ROW_KEYS[key](row);
  return PAGE_KEYS[key];
}

function advance() {
  if (move(1, (row) => !row.isDone)) return;
  focus();
  announce("That was the last unmarked answer in the list. Press N for the next question.");
}

/** Space then presses the item's button. Past either end, the focus is back on the row. */
function focusItem(row, step) {
  const stops = [row.node, ...row.node.querySelectorAll(".item")];
  stops.at((Math.max(stops.indexOf(document.activeElement), 0) + step) % stops.length).focus();
}

function giveDigit(row, digit) {
  const { points } = state.question;
  if (points >= 10 || Number(digit) > points) {
    startTyping(row, digit);
    if (points < 10) finishTyping(row);
    return;
  }
  row.give(Number(digit));
  lastDigit = { row, digit, time: performance.now() };
  advance();
}

/** Someone who types "1.5" means one mark, although the 1 has already moved them on. */
function startDecimals(row) {
  const follows = lastDigit?.row.node.isConnected && performance.now() - lastDigit.time < DECIMAL_PATIENCE_MS;
  startTyping(follows ? lastDigit.row : row, `${follows ? lastDigit.digit : 0}.`);
}

function startTyping(row, text) {
  row.field.focus();
  row.type(text);
}

function finishTyping(row) {
  if (row.giveTyped()) advance();
  else row.field.reportValidity();
}

function cancelTyping(row) {
  row.type("");
  focus(row);
}
