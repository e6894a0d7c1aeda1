// Small helpers for building the page. Strings always become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const figure = (number) => String(Number(number.toFixed(2)));

export const counted = (number, noun) => `${figure(number)} ${noun}${Math.abs(number) === 1 ? "" : "s"}`;

export const inQuotes = (texts) => texts.map((text) => `“${text}”`).join(" ");

export const textOf = (answer) => answer.spans.map(([text]) => text).join("");

export function announce(message) {
  byId("announcer").textContent = message;
}
