// The dialog that downloads a gradebook.

import { byId, counted, element } from "./dom.js";
import { total } from "./panels.js";
import { call } from "./server.js";
import { load, state } from "./store.js";

const chosenFormat = () => state.overview.formats.find(({ name }) => name === byId("formats").querySelector(":checked").value);
const showNotes = (notes) => byId("export-notes").replaceChildren(...notes.map((note) => element("li", {}, note)));

export async function openExport() {
  await load();
  if (!state.question) return;
  const formats = byId("formats");
  formats.replaceChildren(formats.querySelector("legend"), ...state.overview.formats.map(option));
  formats.querySelector("input:enabled").checked = true;
  byId("accept").checked = false;
  updateExport();
  byId("export").showModal();
}

/** A gradebook needs a mark on every unreadable answer, and a mark or the teacher's consent for every flagged one. */
export function updateExport() {
  const isGradebook = chosenFormat().is_gradebook;
  const unreadable = total("unreadable");
  const flagged = total("flagged") - unreadable;
  const sentences = [
    unreadable && `${counted(unreadable, "answer")} could not be read, and ${unreadable === 1 ? "has" : "have"} no points until you give them.`,
    unreadable && isGradebook && "A gradebook needs those marks first.",
    flagged && `${counted(flagged, unreadable ? "other flagged answer" : "flagged answer")} ${flagged === 1 ? "is" : "are"} unreviewed.`,
    state.failed.length && "Marks that are not saved will be left out.",
  ].filter(Boolean);
  byId("export-state").textContent = sentences.join(" ") || "No flagged answer is unreviewed.";
  byId("export-state").classList.toggle("clear", !sentences.length);
  byId("gradebook-options").hidden = !isGradebook;
  byId("out-of").placeholder = chosenFormat().name === "moodle" ? "100" : "The quiz's points";
  byId("accept-choice").hidden = !flagged || Boolean(unreadable);
  byId("download").disabled = isGradebook && Boolean(unreadable || (flagged && !byId("accept").checked));
  showNotes([]);
}

function option({ name, description, obstacle }) {
  return element(
    "label",
    {},
    element("input", { type: "radio", name: "format", value: name, disabled: Boolean(obstacle) }),
    element("span", {}, description, element("small", { className: "soft" }, obstacle)),
  );
}

export async function download(event) {
  event.preventDefault();
  const format = chosenFormat();
  const outOf = format.is_gradebook ? byId("out-of").value.trim().replace(",", ".") : "";
  if (outOf && !(Number(outOf) > 0 && Number.isFinite(Number(outOf)))) {
    return showNotes(["Not exported. For “Out of”, give a number above 0."]);
  }
  try {
    const { name, base64, notes } = await call("gradebook", {
      format: format.name,
      assignment: byId("assignment").value,
      out_of: outOf ? Number(outOf) : null,
      accept_proposals: byId("accept").checked,
    });
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const file = new Blob([bytes], { type: "application/octet-stream" });
    element("a", { href: URL.createObjectURL(file), download: name }).click();
    showNotes([`Downloaded ${name}.`, ...notes]);
  } catch (error) {
    showNotes([`Not exported. ${error.message}`]);
  }
}
