// A form whose result follows its values. A result is marked out of date the moment a value changes,
// and only the answer to the latest values is ever shown.

import { draftOf } from "./drafts.js";
import { ask, asNode, place } from "./requests.js";
import { enhanceTables } from "./tables.js";

const PAUSE_MS = 150;

export function followForm(form) {
  const stages = form.dataset.live.split(" ");
  const results = [...form.querySelectorAll("[data-result]")];
  const draft = draftOf(form);
  let needsFile = form.querySelector("[type=file]") && !form.querySelector('[data-chosen="file"]');
  let latest = new AbortController();
  let timer;
  const echo = glanceAt(form.querySelector("[data-glance]"));

  function show(state) {
    form.dataset.state = state;
    for (const button of form.querySelectorAll("[data-needs-result] button")) button.disabled = state !== "ready";
    echo(state !== "stale" && results[0].querySelector(".conclusion > p, .problem strong, p.problem"));
  }

  function outdate() {
    latest.abort();
    clearTimeout(timer);
    for (const result of results) result.classList.add("stale");
    form.querySelector("#notice")?.replaceChildren();
    show("stale");
  }

  function settle(slots, nodes) {
    slots.forEach((slot, at) => {
      slot.replaceChildren(...(at ? [] : nodes));
      slot.classList.remove("stale");
    });
  }

  async function showAnswers(signal) {
    const body = new FormData(form);
    for (const [at, stage] of stages.entries()) {
      if (signal.aborted) return;
      try {
        // A change to a draft is never cut short, or its revision would be unknown.
        const response = await (draft ? draft.send(stage) : ask(stage, { method: "POST", body, signal }));
        const html = await response.text();
        if (signal.aborted) return;
        place(html);
        draft?.settled();
        enhanceTables(results[at]);
      } catch (failure) {
        if (signal.aborted) return;
        settle(results.slice(at), [asNode(failure)]);
        return at || show("empty");
      }
      if (!at) show(results[0].querySelector("[data-ready]") ? "ready" : "empty");
    }
  }

  function update() {
    if ("inAddress" in form.dataset) history.replaceState(null, "", address(form));
    const { signal } = (latest = new AbortController());
    return draft ? draft.inTurn(() => showAnswers(signal)) : showAnswers(signal);
  }

  function keepQuietly() {
    // If a result is on its way by then, its own request carries the change.
    draft
      .inTurn(() => form.dataset.state === "stale" || draft.send("/drafts"))
      .catch((failure) => (settle(results, [asNode(failure)]), show("empty")));
  }

  function changed({ target, isComposing }) {
    if (target.type === "file") return;
    if (needsFile) return keepQuietly();
    // A quiet control changes no result. An answer on its way would still undo it, and is asked for again.
    if ("quiet" in target.dataset && form.dataset.state !== "stale") {
      form.querySelector("#notice")?.replaceChildren();
      if (draft) keepQuietly();
      return show(form.dataset.state);
    }
    outdate();
    // The letters that an input method shows are not yet the text.
    if (isComposing) return;
    if ("reloads" in target.dataset) return location.assign(address(form));
    if ("resetsColumns" in target.dataset) draft.readAnew(form.querySelector("#columns"));
    const dependent = document.getElementById(target.dataset.resets);
    if (dependent) dependent.disabled = true;
    timer = setTimeout(update, PAUSE_MS);
  }

  form.addEventListener("input", changed);
  form.addEventListener("compositionend", changed);
  form.addEventListener("withdraw", ({ detail: problems }) => {
    outdate();
    settle(results, problems);
    show("empty");
    needsFile = true;
  });
  // Going back restores a form's values without any event.
  addEventListener("pageshow", () => (needsFile ? show("empty") : (outdate(), update())));
}

// While the result's headline is off the screen, it is repeated at the screen's edge.
function glanceAt(glance) {
  if (!glance) return () => {};
  let shown;
  const watcher = new IntersectionObserver((seen) => {
    const { target, isIntersecting } = seen.at(-1);
    if (target === shown) glance.hidden = isIntersecting;
  });
  glance.addEventListener("click", () => shown.scrollIntoView({ block: "center" }));
  return (headline) => {
    shown = headline;
    watcher.disconnect();
    glance.hidden = true;
    glance.replaceChildren(...(headline ? [headline.cloneNode(true)] : []));
    if (headline) watcher.observe(headline);
  };
}

function address(form) {
  const filled = [...new FormData(form)].filter(([, value]) => value);
  const asked = new URLSearchParams(location.search).get("lang");
  return `?${new URLSearchParams(asked ? [...filled, ["lang", asked]] : filled)}`;
}
