// A line of the list that can be marked: one answer, or the head of a group of them.

import { byId, counted, element, figure, inQuotes } from "./dom.js";
import { ItemLine, hasItemMarks, markableItems, shownMarks } from "./items.js";
import { changesIn, isMarked, mark, ownPoints, state } from "./store.js";

const MOST_STEPS = 6;
const LABELS = {
  correct: "Correct",
  partially_correct_incomplete: "Partly correct",
  contradictory: "Contradicts",
  irrelevant: "Not correct",
  non_domain: "No attempt",
};
const REMARKS = {
  doubt: "Doubt",
  met: "Met",
  "words-found": "Words found",
  missed: "Missed",
  "words-not-found": "Words not found",
  contradicted: "Against",
  "perhaps-contradicted": "Perhaps against",
};

class Row {
  constructor(ids) {
    this.ids = ids;
    this.given = [];
    this.node = byId("row").content.firstElementChild.cloneNode(true);
    this.field = this.part("input");
    this.choices = new Map(choices(state.question).map((points) => [points, this.choice(points)]));
    this.part(".choices").append(...this.choices.values());
    this.part(".remove").onclick = () => this.remove();
    this.field.oninput = () => this.field.setCustomValidity("");
    this.field.onblur = () => this.giveTyped();
    this.setCurrent(false);
  }

  part = (selector) => this.node.querySelector(selector);

  get answers() {
    return this.ids.map((id) => state.question.answers[id]);
  }

  get isDone() {
    return this.ids.every(isMarked);
  }

  /** A group's mark spares the answers that were marked on their own, unless all were. */
  get targets() {
    const unmarked = this.ids.filter((id) => !isMarked(id));
    const untouched = unmarked.filter((id) => !hasItemMarks(id));
    const together = this.given.filter(([id, points]) => ownPoints(id) === points).map(([id]) => id);
    return [untouched, unmarked, together, this.ids].find((ids) => ids.length);
  }

  choice(points) {
    const ariaLabel = counted(points, "point");
    return element("button", { ariaLabel, onclick: () => this.give(points) }, figure(points));
  }

  give(points) {
    this.markTargets(() => points);
  }

  /** False if there is no proposal to accept, as the grader could not read the answer. */
  accept() {
    if (this.isDone) return true;
    // The proposed points may not yet reflect an item that has just been marked.
    if (this.targets.every(hasItemMarks)) {
      mark(this.targets.flatMap(shownMarks));
      return true;
    }
    const proposal = (id) => state.question.answers[id].points;
    if (this.targets.some((id) => proposal(id) === null)) return false;
    this.markTargets(proposal);
    return true;
  }

  markTargets(pointsOf) {
    this.given = this.targets.map((id) => [id, pointsOf(id)]);
    mark(this.given);
  }

  remove() {
    const items = ["", ...state.question.items.map(({ name }) => name)];
    mark(this.ids.flatMap((id) => items.map((item) => [id, null, item])));
    this.node.focus();
  }

  /** Give the points in the field. False if it holds none, or none that are allowed. */
  giveTyped() {
    const typed = this.field.value.trim().replace(",", ".");
    if (!typed) return false;
    if (!/^(\d+\.?\d*|\.\d+)$/.test(typed) || Number(typed) > state.question.points) {
      this.field.setCustomValidity(`Not saved. Give a number from 0 to ${figure(state.question.points)}.`);
      return false;
    }
    this.type("");
    this.give(Number(typed));
    return true;
  }

  type(text) {
    this.field.value = text;
    this.field.setCustomValidity("");
  }

  /** Tab visits only the current row, or it would take hundreds of presses to cross the list. */
  setCurrent(isCurrent) {
    this.node.classList.toggle("current", isCurrent);
    for (const control of [this.node, ...this.node.querySelectorAll("button, input, summary")]) {
      control.tabIndex = isCurrent ? 0 : -1;
    }
  }

  showPoints(points, areOwn) {
    for (const [value, button] of this.choices) {
      button.ariaPressed = String(areOwn && value === points);
      button.classList.toggle("proposed", !areOwn && value === points);
    }
    const isOther = points !== null && !this.choices.has(points);
    this.field.placeholder = isOther ? figure(points) : "Other";
    this.field.classList.toggle("given", isOther && areOwn);
    this.field.classList.toggle("proposed", isOther && !areOwn);
    this.part(".remove").disabled = this.ids.every((id) => ownPoints(id) === null && !hasItemMarks(id));
  }
}

export class GroupRow extends Row {
  constructor(ids) {
    super(ids);
    this.node.classList.add("head");
    for (const selector of [".facts", ".items", ".remarks", "details"]) this.part(selector).remove();
  }

  update() {
    const { answers, targets } = this;
    const students = answers.reduce((sum, answer) => sum + answer.students.length, 0);
    const action = targets.length < answers.length ? `Mark the other ${targets.length}` : "Mark all";
    const title = `${answers.length} similar answers, ${counted(students, "student")}`;
    this.part(".text").replaceChildren(element("b", {}, title), element("span", {}, action));
    this.node.ariaLabel = `${title}. ${action}`;
    const points = new Set(targets.map((id) => state.question.answers[id].points));
    this.showPoints(points.size === 1 ? [...points][0] : null, answers.every((answer) => answer.marked));
  }
}

export class AnswerRow extends Row {
  constructor(id) {
    super([id]);
    const [{ spans }] = this.answers;
    const words = spans.map(([text, kind]) => (kind === "plain" ? text : element("mark", { className: kind }, text)));
    this.part(".text").append(...(words.length ? words : [element("i", { className: "soft" }, "No answer")]));
    this.part(".text").id = `text-${id}`;
    this.part(".facts").id = `facts-${id}`;
    this.node.setAttribute("aria-labelledby", `text-${id}`);
    this.node.setAttribute("aria-describedby", `facts-${id}`);
    this.items = markableItems().map((item) => new ItemLine(id, item));
    this.part(".items").append(...this.items.map((item) => item.node));
    this.setCurrent(false);
  }

  update() {
    const [answer] = this.answers;
    const [kind, words] = standing(this.ids[0], answer);
    const isUneven = new Set(answer.students.map(([, points]) => points)).size > 1;
    const isUnread = answer.points === null;
    const facts = [
      isUnread ? "No proposal" : isUneven ? "Marks differ" : `${figure(answer.points)} of ${figure(state.question.points)}`,
      ...(answer.marked || isUnread ? [] : [LABELS[answer.label], `${Math.floor(100 * answer.confidence)}% sure`]),
      // The teacher needs the name to look the answer up in the quiz system.
      ...(isUnread && answer.students.length === 1 ? [answer.students[0][0]] : []),
      ...(answer.students.length > 1 ? [`${answer.students.length} students`] : []),
    ];
    const students = answer.students.map(([name, points]) => (isUneven ? `${name} (${figure(points)})` : name));
    this.node.dataset.state = kind;
    for (const item of this.items) item.update();
    this.part(".state").textContent = words;
    this.part(".verdict").textContent = facts.join(" · ");
    this.part(".remarks").replaceChildren(
      ...(answer.doubts.length ? [remark("doubt", answer.doubts.join(" "))] : []),
      ...answer.clauses.map(([text, verdict]) => remark(verdict, text)),
    );
    const details = this.part(".more");
    // A shorter reason must not pull up the rows below.
    details.style.minHeight = this.part("details").open ? `${details.offsetHeight}px` : "";
    details.replaceChildren(
      element("p", {}, answer.reason),
      ...(this.items.length ? answer.items : []).map(itemReason),
      ...(answer.feedback ? [element("p", {}, `Feedback: ${answer.feedback}`)] : []),
      element("p", {}, `Written by ${students.join(", ")}`),
      ...answer.typed.map((text) => element("p", { className: "typed" }, `As typed: ${text}`)),
    );
    this.showPoints(answer.points, answer.marked);
  }
}

function itemReason({ name, reason, evidence }) {
  return element("p", {}, element("b", {}, name), ` ${reason} ${inQuotes(evidence)}`);
}

function remark(kind, text) {
  return element("li", { className: kind }, element("b", {}, REMARKS[kind]), element("span", { dir: "auto" }, text));
}

function standing(id, answer) {
  if (changesIn(state.saving, id).length) return ["saving", "Saving…"];
  if (changesIn(state.failed, id).length) return ["failed", "Not saved"];
  if (answer.points === null) return ["flagged", "Needs your mark"];
  if (answer.flagged) return ["flagged", "Check"];
  if (answer.marked) return ["marked", answer.saved === null && !answer.saved_items.length ? "From your file" : "Your mark"];
  return ["proposed", "Proposed"];
}

/** Every step, if their buttons fit. Otherwise whole points, or else none, about half and all. */
function choices({ points: most, step }) {
  const sizes = [step, ...(Number.isInteger(1 / step) ? [1] : [])];
  const size = sizes.find((each) => most / each <= MOST_STEPS) ?? step * Math.ceil(most / 2 / step - 1e-6);
  const below = Array.from({ length: Math.ceil(most / size - 1e-3) }, (_, count) => count * size);
  return [...below.map((points) => Number(points.toFixed(9))), most];
}
