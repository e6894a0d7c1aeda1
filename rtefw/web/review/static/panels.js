// Everything around the list: the questions, progress, references, common mistakes and the state of saving.

import { byId, counted, element, figure, textOf } from "./dom.js";
import { markableItems } from "./items.js";
import { clearFilters, focus, sort } from "./list.js";
import { state } from "./store.js";

export const total = (count) => state.overview.questions.reduce((sum, question) => sum + question[count], 0);

export function update() {
  const { overview, question } = state;
  document.title = `${question.name} · ${overview.title} · Review`;
  byId("title").textContent = overview.title;
  byId("question-facts").textContent = [
    question.name,
    counted(question.points, "point"),
    ...(question.items.length === 1 && question.items[0].kind !== "text" ? [kindOf(question.items[0])] : []),
    counted(question.total, "answer"),
  ].join(" · ");
  byId("question-text").textContent = question.text || `Question ${question.name}`;
  byId("next-question").hidden = question.id === overview.questions.at(-1).id;
  fill("references", question.references, (text) => element("span", { dir: "auto" }, text));
  fill("rubric", markableItems(), rubricItem);
  const hasRubric = markableItems().length > 0;
  for (const id of ["rubric-card", "item-keys"]) byId(id).hidden = !hasRubric;
  byId("split").hidden = !question.is_split;
  // A key with only items has no reference but theirs, joined.
  const joined = markableItems().filter(({ points }) => points > 0).map(({ references }) => references[0]);
  byId("references-card").hidden = hasRubric && question.references.join() === joined.join("; ");
  fill("notes", overview.notes, (text) => text);
  fill("mistakes", question.mistakes.length ? question.mistakes : [null], mistake);
  fill("questions", overview.questions.map((summary) => ({ ...summary, isShown: summary.id === question.id })), link);

  const flagged = total("flagged");
  byId("remaining").replaceChildren(element("b", {}, String(flagged)), " still flagged");
  Object.assign(byId("progress"), { max: total("total"), value: total("total") - flagged });
  byId("tally").textContent = `${total("marked")} of ${total("total")} marked`;
}

export function updateSaving() {
  const failed = state.failed.flatMap((job) => job.changes).length;
  const [kind, words] = failed
    ? ["failed", `${counted(failed, "mark")} not saved`]
    : state.saving.length
      ? ["saving", "Saving…"]
      : ["saved", state.problem ? "" : "All saved"];
  Object.assign(byId("save-state"), { className: kind, textContent: words });
  byId("undo").disabled = !state.undoable.length;
  byId("problem").hidden = !state.problem && !failed;
  const problem = failed ? `${words}. ${state.problem}` : state.problem;
  if (byId("problem-text").textContent !== problem) byId("problem-text").textContent = problem;
  byId("retry").hidden = !failed && Boolean(state.question);
  byId("dismiss").textContent = failed ? "Discard" : "Dismiss";
}

const filledWith = new Map();

/** A list is built again only when its items change, so that it keeps the focus. */
function fill(id, items, make) {
  const contents = JSON.stringify(items);
  if (filledWith.get(id) === contents) return;
  filledWith.set(id, contents);
  byId(id).replaceChildren(...items.map((item) => element("li", {}, make(item))));
}

const kindOf = ({ kind, tolerance }) => (tolerance ? `${kind} within ${tolerance}` : kind);

function rubricItem(item) {
  const facts = [counted(item.points, "point"), ...(item.kind === "text" ? [] : [kindOf(item)])];
  const references = item.references.filter((text) => text !== item.name);
  return element(
    "div",
    {},
    element("p", {}, element("b", { dir: "auto" }, item.name), " ", element("span", { className: "soft" }, facts.join(" · "))),
    ...references.map((text, index) => element("p", { dir: "auto" }, index ? `or ${text}` : text)),
  );
}

function link({ id, name, text, flagged, isShown }) {
  const badge = element("span", { className: flagged ? "badge" : "badge clear" }, flagged ? figure(flagged) : "✓");
  badge.append(element("span", { className: "unseen" }, flagged ? " flagged" : " none flagged"));
  return element(
    "a",
    { href: `#${id}`, ariaCurrent: isShown ? "page" : null },
    element("b", {}, name),
    badge,
    element("span", { className: "soft", dir: "auto" }, text),
  );
}

function mistake(found) {
  if (!found) return element("span", { className: "soft" }, "None that two students share.");
  const show = () => {
    clearFilters();
    sort(found.answers);
    focus();
  };
  return element(
    "button",
    { onclick: show, title: "Show these answers" },
    element("b", {}, String(found.students), element("span", { className: "unseen" }, " students")),
    element("span", { dir: "auto" }, textOf(state.question.answers[found.answers[0]])),
  );
}
