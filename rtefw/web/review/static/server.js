// Calls to rtefw, one at a time, so that replies arrive in the order of the teacher's actions.

import { byId } from "./dom.js";

const PATIENCE_MS = 30_000;
const UNAUTHORIZED = 401;
let latest = Promise.resolve();

export function call(path, body) {
  const reply = latest.then(() => send(path, body));
  latest = reply.catch(() => {});
  return reply;
}

async function send(path, body) {
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...authorization() },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => {
    throw new Error("rtefw does not answer. If it has stopped, start it again as before.");
  });
  if (response.ok) return response.json();
  if (response.status === UNAUTHORIZED) return askForToken().then(() => send(path, body));
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `rtefw refused the request (${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status });
}

function authorization() {
  const token = sessionStorage.getItem("token");
  return token ? { Authorization: `Bearer ${token}` } : {};
}

async function askForToken() {
  const dialog = byId("sign-in");
  byId("token-refused").hidden = !sessionStorage.getItem("token");
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  sessionStorage.setItem("token", byId("token").validity.valid ? byId("token").value : "");
  byId("token").value = "";
}
