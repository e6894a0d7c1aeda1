// The rubric items under an answer. Each is a button that turns it from met to missed, or back.

import { element, figure, inQuotes } from "./dom.js";
import { mark, ownPoints, state } from "./store.js";

/** The items that can be marked on their own. A question's only item is marked with its points. */
export const markableItems = () => (state.question.items.length > 1 ? state.question.items : []);

export const hasItemMarks = (id) => markableItems().some(({ name }) => ownPoints(id, name) !== null);

/** The share of an item that the page shows for an answer, or null if the grader could not read it. */
function shownShare(id, name) {
  return ownPoints(id, name) ?? state.question.answers[id].items.find((item) => item.name === name)?.share ?? null;
}

/** The marks that make every item the teacher's, as it is shown. */
export const shownMarks = (id) => markableItems().map(({ name }) => [id, shownShare(id, name) ?? 0, name]);

/** A mark on the whole answer would hide the change, so marks on all of its items replace it. */
function toggle(id, name) {
  const hasPoints = ownPoints(id) !== null || state.question.answers[id].marked;
  const others = hasPoints ? [[id, null], ...shownMarks(id).filter(([, , other]) => other !== name)] : [];
  mark([...others, [id, shownShare(id, name) === 1 ? 0 : 1, name]]);
}

export class ItemLine {
  constructor(id, item) {
    Object.assign(this, { id, item, verdict: element("b"), points: element("span", { className: "worth" }) });
    this.words = element("span", { className: "words", dir: "auto" });
    const name = element("span", { className: "name", dir: "auto" }, item.name);
    this.button = element("button", { className: "item" }, this.verdict, name, this.words, this.points);
    this.button.onclick = () => toggle(id, item.name);
    this.node = element("li", {}, this.button);
  }

  update() {
    const { name, points } = this.item;
    const share = shownShare(this.id, name);
    const graded = state.question.answers[this.id].items.find((item) => item.name === name);
    const verdicts = points > 0 ? ["Missed", "Partly met", "Met"] : ["No penalty", "Penalty", "Penalty"];
    this.verdict.textContent = share === null ? "Not read" : verdicts[(share > 0) + (share === 1)];
    this.points.textContent = `${figure(share * points)} of ${figure(points)}`;
    this.words.textContent = share ? inQuotes(graded?.evidence ?? []) : "";
    this.button.title = this.words.textContent;
    this.button.ariaPressed = share > 0 && share < 1 ? "mixed" : String(share === 1);
    this.button.classList.toggle("penalty", points < 0);
    this.button.classList.toggle("own", ownPoints(this.id, name) !== null);
  }
}
