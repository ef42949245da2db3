// Keeps the followed folder's sensors up to date. Old readings are never left on show as if they were new.

import { ask, asNode, place } from "./requests.js";

const POLL_MS = 10_000;
const PATIENCE_MS = 30_000;

async function refresh() {
  try {
    place(await (await ask("/live-sensors", { signal: AbortSignal.timeout(PATIENCE_MS) })).text());
  } catch (failure) {
    document.getElementById("live-sensors").replaceChildren(asNode(failure));
  }
  setTimeout(refresh, POLL_MS);
}

refresh();
