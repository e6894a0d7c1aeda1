// What both a button and a key can do.

import { announce } from "./dom.js";
import * as list from "./list.js";
import { load, state, undo } from "./store.js";

export async function showQuestion(id) {
  list.clearFilters();
  await load(id);
  if (!state.question) return;
  history.replaceState(null, "", `#${state.question.id}`);
  list.currentRow()?.node.focus({ preventScroll: true });
  scrollTo(0, 0);
  announce(`${state.question.name}. ${state.question.text}`);
}

export function turn(step) {
  const { questions } = state.overview;
  const next = questions[questions.findIndex((summary) => summary.id === state.question.id) + step];
  if (next) location.hash = next.id;
}

export function sortAgain() {
  list.sort();
  scrollTo(0, 0);
  list.focus();
}

export async function undoAndShow() {
  const job = await undo();
  if (!job) return announce("Nothing to undo.");
  if (job.question !== state.question.id) await showQuestion(job.question);
  list.reveal([...new Set(job.changes.map((change) => change.answer))]);
}
