// The list of groups. What has been on the screen keeps its place; only the rest follows a new order.

import { byId, counted, element, textOf } from "./dom.js";
import { AnswerRow, GroupRow } from "./row.js";
import { state } from "./store.js";

const ANSWERS_AT_A_TIME = 40;

let groups = [];
let seen = 0;
let shownQuestion = null;
let chosen = null;
let current = null;

const rows = () => groups.flatMap((group) => group.rows);
export const currentRow = () => current;

/** Start again from the top, in the newest order. `only` limits the list to some answers. */
export function sort(only = null) {
  chosen = only;
  shownQuestion = state.question;
  groups = [];
  seen = 0;
  current = null;
  byId("groups").replaceChildren();
  showMore();
  select(rows()[0]);
  const ids = Object.keys(state.question.answers);
  const found = ids.filter(isWanted).length;
  byId("filtered").hidden = found === ids.length;
  byId("filtered-count").textContent = `Found ${found} of ${counted(ids.length, "different answer")}.`;
}

export function clearFilters() {
  byId("search").value = "";
  byId("only-flagged").checked = false;
}

export function update() {
  const { question } = state;
  const idsOf = (view) => Object.keys(view.answers).join();
  if (question.id !== shownQuestion?.id) return sort();
  if (idsOf(question) !== idsOf(shownQuestion)) return sort(chosen);
  if (question !== shownQuestion) {
    shownQuestion = question;
    noteSeen();
    for (const group of groups.splice(seen)) group.node.remove();
    showMore();
  }
  for (const row of rows()) row.update();
}

/** Add groups, in the newest order, until enough answers wait below the screen. */
export function showMore() {
  const shown = new Set(groups.flatMap((group) => group.ids));
  const waiting = state.question.groups
    .map((ids) => ids.filter((id) => !shown.has(id) && isWanted(id)))
    .filter((ids) => ids.length);
  let added = 0;
  while (waiting.length && added < ANSWERS_AT_A_TIME) added += append(waiting.shift());
  const left = waiting.flat().length;
  byId("more").hidden = !left;
  byId("more").textContent = `Show more (${left} left)`;
}

function append(ids) {
  const members = [...(ids.length > 1 ? [new GroupRow(ids)] : []), ...ids.map((id) => new AnswerRow(id))];
  for (const row of members) {
    row.update();
    row.node.addEventListener("focusin", () => select(row));
  }
  const node = element("li", { className: "card" }, ...members.map((row) => row.node));
  byId("groups").append(node);
  groups.push({ ids, node, rows: members });
  return ids.length;
}

function noteSeen() {
  while (seen < groups.length && groups[seen].node.getBoundingClientRect().top < innerHeight) seen += 1;
  seen = Math.max(seen, 1 + groups.findIndex((group) => group.rows.includes(current)));
}

function isWanted(id) {
  const answer = state.question.answers[id];
  if ((chosen && !chosen.includes(id)) || (byId("only-flagged").checked && !answer.flagged)) return false;
  const sought = byId("search").value.trim().toLowerCase();
  const texts = [textOf(answer), ...answer.students.map(([name]) => name)];
  return texts.some((text) => text.toLowerCase().includes(sought));
}

function select(row) {
  current?.setCurrent(false);
  current = row;
  current?.setCurrent(true);
}

export function focus(row = current) {
  if (!row) return;
  row.node.focus({ preventScroll: true });
  // A group is about to be marked as a whole, so as much of it as fits comes into view.
  if (row instanceof GroupRow) row.node.parentElement.scrollIntoView({ block: "nearest" });
  row.node.scrollIntoView({ block: "nearest" });
}

/** Go to the next row that passes the test, or to the previous one. False if there is none. */
export function move(step, test = () => true) {
  const ahead = () => {
    const all = step > 0 ? rows() : rows().reverse();
    return all.slice(all.indexOf(current) + 1).find(test);
  };
  while (step > 0 && !ahead() && !byId("more").hidden) showMore();
  const row = ahead();
  if (row) focus(row);
  return Boolean(row);
}

/** Go to the row of these answers, or else to the first of them. */
export function reveal(ids) {
  const find = () =>
    rows().find((row) => row.ids.join() === ids.join()) ??
    rows().find((row) => row instanceof AnswerRow && row.ids[0] === ids[0]);
  while (!find() && !byId("more").hidden) showMore();
  focus(find());
}

addEventListener("scroll", noteSeen, { passive: true });
new IntersectionObserver(([entry]) => entry.isIntersecting && showMore()).observe(byId("more"));
