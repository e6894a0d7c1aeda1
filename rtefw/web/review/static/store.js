// What rtefw last said of the class, and the marks that it has not confirmed yet.

import { announce, counted } from "./dom.js";
import { call } from "./server.js";

const CHANGED_ELSEWHERE = 409;

export const state = {
  overview: null,
  question: null,
  // A job is { question, changes }, and a change is { answer, item, points, was }.
  // An empty item stands for the whole answer. An item's points are the share of it that is met.
  saving: [],
  failed: [],
  undoable: [],
  problem: "",
};

const events = new EventTarget();
export const onChange = (listener) => events.addEventListener("change", listener);
const changed = () => events.dispatchEvent(new Event("change"));

function report(problem) {
  state.problem = problem;
  changed();
}

let wanted = null;
let latestSave = null;

/** Fetch the class and one question: the one given, else the last one given, else the first. */
export async function load(id = wanted) {
  wanted = id;
  try {
    state.overview = await call("class");
    const { questions } = state.overview;
    state.question = await call(`questions/${(questions.find((summary) => summary.id === wanted) ?? questions[0]).id}`);
    report(state.failed.length ? state.problem : "");
  } catch (error) {
    report(error.message);
  }
}

/** The changes to an answer of the question on show, among these jobs. */
export function changesIn(jobs, answer) {
  const changes = jobs.filter((job) => job.question === state.question.id).flatMap((job) => job.changes);
  return changes.filter((change) => change.answer === answer);
}

/** The teacher's points for an answer, or share for one of its items, once all saves are through; or null. */
export function ownPoints(answer, item = "") {
  const pending = changesIn(state.saving, answer).findLast((change) => change.item === item);
  if (pending) return pending.points;
  const { saved, saved_items } = state.question.answers[answer];
  return item ? (new Map(saved_items).get(item) ?? null) : saved;
}

export const isMarked = (answer) =>
  ownPoints(answer) !== null ||
  state.question.answers[answer].marked ||
  state.question.items.every(({ name }) => ownPoints(answer, name) !== null);

/** Save marks as one step. Each is [answer, points] or [answer, share, item], and null removes one. */
export function mark(marks) {
  const hasFailed = (answer, item) => changesIn(state.failed, answer).some((change) => change.item === item);
  const changes = marks
    .map(([answer, points, item = ""]) => ({ answer, item, points, was: ownPoints(answer, item) }))
    .filter(({ answer, item, points, was }) => points !== was || hasFailed(answer, item));
  if (changes.length) save({ question: state.question.id, changes });
}

/** Take back the latest saved step, and return it. */
export async function undo() {
  await latestSave;
  const job = state.undoable.pop();
  if (!job) return null;
  const changes = job.changes.map((change) => ({ ...change, points: change.was, was: change.points }));
  await save({ question: job.question, changes, isUndo: true });
  return job;
}

export async function retry() {
  report("");
  await Promise.all(state.failed.splice(0).map(save));
  if (!state.problem) await load();
}

export function giveUp() {
  state.failed = [];
  report("");
}

const save = (job) => (latestSave = send(job));

async function send(job) {
  state.saving.push(job);
  changed();
  const outcome = await call(`questions/${job.question}/marks`, job.changes).catch((error) => error);
  state.saving = state.saving.filter((other) => other !== job);
  forgetFailures(job);
  if (!(outcome instanceof Error)) return noteSaved(job, outcome);
  if (outcome.status === CHANGED_ELSEWHERE) {
    await load();
    return report(`Not saved. ${outcome.message} It is shown now; mark the answer again to replace it.`);
  }
  state.failed.push(job);
  report(outcome.message);
}

function noteSaved(job, question) {
  if (!job.isUndo) state.undoable.push(job);
  if (question.id === state.question.id) state.question = question;
  const summary = state.overview.questions.find(({ id }) => id === question.id);
  Object.assign(summary, { marked: question.marked, flagged: question.flagged });
  const step = job.isUndo ? "Undone" : `Saved ${counted(job.changes.length, "mark")}`;
  announce(`${step}. ${counted(question.flagged, "flagged answer")} left in this question.`);
  changed();
}

/** A newer job replaces what earlier ones failed to do to its answers. */
function forgetFailures({ question, changes }) {
  if (!state.failed.length) return;
  const target = ({ answer, item }) => `${answer} ${item}`;
  const replaced = new Set(changes.map(target));
  for (const job of state.failed.filter((other) => other.question === question)) {
    job.changes = job.changes.filter((change) => !replaced.has(target(change)));
  }
  state.failed = state.failed.filter((job) => job.changes.length);
  if (!state.failed.length) state.problem = "";
}
