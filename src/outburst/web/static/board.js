// The pages of the daily cycle stay open for hours. One that may be out of date reloads, or hides its decisions.

import { ask } from "./requests.js";

const POLL_MS = 5000;
const page = document.querySelector(".daily");

async function compare() {
  let revision;
  try {
    revision = await (await ask("/board/revision", { signal: AbortSignal.timeout(4 * POLL_MS) })).text();
  } catch {}
  const changed = revision !== undefined && revision !== page.dataset.revision;
  const entering = page.querySelector("form[data-live]");
  if (entering) {
    // Its decision is asked for again, and goes if there is no answer.
    if (revision !== page.dataset.revision) entering.dispatchEvent(new Event("input"));
    page.dataset.revision = revision;
    return;
  }
  const busy = page.querySelector("form[inert]");
  const typed = [...page.querySelectorAll("input:not([type=hidden])")].some(
    (each) => each.value !== each.defaultValue || each.checked !== each.defaultChecked,
  );
  if (!busy) page.classList.toggle("doubted", revision !== page.dataset.revision);
  if (changed && !busy && !typed) location.reload();
}

if ("revision" in page.dataset) {
  setInterval(compare, POLL_MS);
  document.addEventListener("visibilitychange", () => document.hidden || compare());
}

// A click that is repeated sends one id, and counts once. Metres that are typed anew are another advance.
const driving = page.querySelector("form.driving");
driving?.metres.addEventListener("input", () => (driving.elements.id.value = crypto.getRandomValues(new Uint32Array(2)).join("-")));

// A refusal may be far from its button.
const notice = document.getElementById("notice");
if (notice) new MutationObserver(() => notice.firstChild?.scrollIntoView({ block: "nearest" })).observe(notice, { childList: true });

page.querySelector("[data-print]")?.addEventListener("click", () => print());
page.querySelector("[data-on-change]")?.addEventListener("change", ({ currentTarget: form }) => form.submit());
