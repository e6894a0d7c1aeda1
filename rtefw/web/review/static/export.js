// The dialog that downloads a gradebook.

import { byId, counted, element } from "./dom.js";
import { total } from "./panels.js";
import { call } from "./server.js";
import { load, state } from "./store.js";

export async function openExport() {
  await load();
  if (!state.question) return;
  const flagged = total("flagged");
  const sentences = [
    flagged
      ? `${counted(flagged, "flagged answer")} ${flagged === 1 ? "is" : "are"} unreviewed, and will get the proposed mark.`
      : "No flagged answer is unreviewed.",
    state.failed.length ? "Marks that are not saved will be left out." : "",
  ];
  byId("export-state").textContent = sentences.join(" ");
  byId("export-state").classList.toggle("clear", !flagged && !state.failed.length);
  byId("export-notes").replaceChildren();
  const formats = byId("formats");
  formats.replaceChildren(formats.querySelector("legend"), ...state.overview.formats.map(option));
  formats.querySelector("input:enabled").checked = true;
  byId("export").showModal();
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
  const show = (notes) => byId("export-notes").replaceChildren(...notes.map((it) => element("li", {}, it)));
  const format = byId("formats").querySelector(":checked").value;
  try {
    const { name, base64, notes } = await call("gradebook", { format, assignment: byId("assignment").value });
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const file = new Blob([bytes], { type: "application/octet-stream" });
    element("a", { href: URL.createObjectURL(file), download: name }).click();
    show([`Downloaded ${name}.`, ...notes]);
  } catch (error) {
    show([`Not exported. ${error.message}`]);
  }
}
