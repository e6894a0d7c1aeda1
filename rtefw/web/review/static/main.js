// Connects the page's parts, and starts it.

import { showQuestion, sortAgain, turn, undoAndShow } from "./actions.js";
import { byId } from "./dom.js";
import { download, openExport, updateExport } from "./export.js";
import { onKey } from "./keyboard.js";
import * as list from "./list.js";
import * as panels from "./panels.js";
import { giveUp, load, onChange, retry, state } from "./store.js";

onChange(() => {
  panels.updateSaving();
  if (!state.question) return;
  panels.update();
  list.update();
});

const clicks = {
  undo: undoAndShow,
  "open-help": () => byId("help").showModal(),
  "open-export": openExport,
  download,
  sort: sortAgain,
  "show-all": () => (list.clearFilters(), sortAgain()),
  more: list.showMore,
  "next-question": () => turn(1),
  retry,
  dismiss: giveUp,
};
for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", action);
for (const id of ["search", "only-flagged"]) byId(id).addEventListener("input", () => list.sort());
for (const id of ["formats", "accept"]) byId(id).addEventListener("change", updateExport);

const showLinkedQuestion = () => showQuestion(location.hash.slice(1));
addEventListener("hashchange", showLinkedQuestion);
addEventListener("keydown", onKey);
// Another tab may have given marks in the meantime.
addEventListener("focus", () => state.question && load());
addEventListener("beforeunload", (event) => {
  if (state.saving.length || state.failed.length) event.preventDefault();
});
showLinkedQuestion();
