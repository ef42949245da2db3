// What every page does: its buttons, its file field, a job's progress and the language link.

import { draftOf } from "./drafts.js";
import { followForm } from "./live.js";
import { ask, asNode, inLanguage, parse, place, problem } from "./requests.js";

const POLL_MS = 200;
const notice = (node) => document.getElementById("notice")?.replaceChildren(node);

async function press(button) {
  const { post, download, open } = button.dataset;
  const form = button.form;
  const draft = draftOf(form);
  if (open) return openInTab(open, form, draft);
  // Nothing can be edited meanwhile, so "saved" always speaks of the values on the screen.
  await whileLocked(form, async () => {
    const response = await (draft
      ? draft.inTurn(() => draft.send(post ?? download, draft.shown()))
      : ask(post ?? download, { method: "POST", body: new FormData(form) }));
    if (response.redirected) return location.assign(response.url);
    if (download) return await saveAs(response);
    place(await response.text());
    button.disabled = "once" in button.dataset;
  });
}

async function whileLocked(form, work) {
  form.inert = true;
  try {
    await work();
  } catch (failure) {
    notice(asNode(failure));
  } finally {
    form.inert = false;
  }
}

function openInTab(path, form, draft) {
  const submit = (fields) => {
    const sender = Object.assign(document.createElement("form"), { method: "post", action: inLanguage(path), target: "_blank" });
    for (const [name, value] of fields) sender.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    document.body.append(sender);
    HTMLFormElement.prototype.submit.call(sender);
    sender.remove();
  };
  if (draft) draft.inTurn(() => submit([...draft.shown(), ["draft", form.dataset.draft]]));
  else submit(new FormData(form));
}

async function saveAs(response) {
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function pick(input) {
  const draft = draftOf(input.form);
  if (!draft) return showNames(input);
  if (!input.files.length) return;
  await changeFiles(input.form, async () => {
    if ([...input.files].reduce((sum, { size }) => sum + size, 0) > document.body.dataset.mostBytes) {
      throw problem(document.body.dataset.tooLarge);
    }
    await Promise.all([...input.files].map((file) => file.slice(0, 1).arrayBuffer())).catch(() => {
      throw problem(document.body.dataset.unreadable);
    });
    await draft.chooseFiles(input);
  });
  // Choosing a file of the same name again must count as a change.
  input.value = "";
}

// The result on the screen rests on the files as they were. It stays withdrawn if the change fails.
function changeFiles(form, change) {
  const withdraw = (...nodes) => form.dispatchEvent(new CustomEvent("withdraw", { detail: nodes }));
  withdraw();
  return whileLocked(form, () => change().catch((failure) => withdraw(asNode(failure))));
}

function showNames(input) {
  const label = input.parentElement.querySelector("[data-file-name]");
  label.dataset.prompt ??= label.textContent;
  label.textContent = [...input.files].map(({ name }) => name).join(", ") || label.dataset.prompt;
}

async function follow(progress) {
  try {
    const now = parse(await (await ask(progress.dataset.poll)).text()).firstElementChild;
    if (now.dataset.status !== "running") return location.reload();
    progress.replaceChildren(...now.childNodes);
  } catch (failure) {
    progress.replaceChildren(asNode(failure));
  }
  setTimeout(follow, POLL_MS, progress);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.confirm && !confirm(button.dataset.confirm)) event.preventDefault();
  if (button?.matches("[data-post], [data-download], [data-open]")) press(button);
  if (button?.dataset.empties) changeFiles(button.form, () => draftOf(button.form).removeFiles(button.dataset.empties));
});

// Enter must not send a form that its own buttons send.
for (const { form } of document.querySelectorAll("[data-post], [data-open]")) {
  form.addEventListener("submit", (event) => event.preventDefault());
}
for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => pick(input));
  if (!draftOf(input.form)) showNames(input);
}
document.querySelectorAll("form[data-live]").forEach(followForm);
document.querySelectorAll("[data-poll]").forEach(follow);
// A part that is slow to make arrives after the page.
for (const slot of document.querySelectorAll("[data-load]")) {
  ask(slot.dataset.load)
    .then(async (response) => place(await response.text()))
    .catch((failure) => slot.replaceChildren(asNode(failure)));
}

document.getElementById("language").addEventListener("click", ({ currentTarget: link }) => {
  if (link.dataset.stay !== "True") return;
  const here = new URL(location);
  here.searchParams.delete("lang");
  link.search = new URLSearchParams({ back: here.pathname + here.search });
});
