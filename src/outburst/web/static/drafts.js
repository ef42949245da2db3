// A form with `data-draft` is kept on the server. Only what the user changes is sent; see web/drafting.py.

import { ask } from "./requests.js";

// A choice is "name=value". A blank control states nothing.
const choicesIn = (form) =>
  new Set([...new FormData(form)].filter(([, value]) => typeof value === "string" && value).map((pair) => pair.join("=")));

function append(body, choice) {
  const at = choice.indexOf("=");
  body.append(choice.slice(0, at), choice.slice(at + 1));
}

class Draft {
  #anew = false;
  #queue = Promise.resolve();

  constructor(form) {
    this.form = form;
    this.known = form.dataset.draft ? choicesIn(form) : new Set();
  }

  // The controls now show what the server holds.
  settled() {
    this.known = choicesIn(this.form);
  }

  // The file is to be read otherwise, so the choices about its columns lapse. The user has not unticked them.
  readAnew(columns) {
    const before = choicesIn(this.form);
    columns.replaceChildren();
    const after = choicesIn(this.form);
    for (const choice of before) if (!after.has(choice)) this.known.delete(choice);
    this.#anew = true;
  }

  // Requests go one after another, since each names the revision that the one before it made.
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  // Sends the changes since the last request to `path`. Call it in turn.
  async send(path, body = new FormData()) {
    const now = choicesIn(this.form);
    body.append("draft", this.form.dataset.draft);
    for (const choice of now) if (!this.known.has(choice)) append(body, choice);
    for (const choice of this.known) if (!now.has(choice)) body.append("dropped", choice);
    if (this.#anew) body.append("anew", "true");
    this.#anew = false;
    return ask(path, { method: "POST", body }, (response) => {
      const token = response.headers.get("X-Draft");
      if (!token) return;
      this.known = now;
      if (!this.form.dataset.draft) history.replaceState(null, "", address(token));
      this.form.dataset.draft = token;
    });
  }

  // For a request that acts on the result on the screen.
  shown() {
    const body = new FormData();
    body.append("shown", this.form.querySelector("[data-shown]")?.dataset.shown ?? "");
    return body;
  }

  // The main file starts a new draft. What was said about the file before it does not carry over.
  async chooseFiles(input) {
    const body = new FormData();
    for (const file of input.files) body.append(input.name, file);
    if (input.name !== "file") return this.#reloadAfter(body);
    const lapsing = this.form.querySelector('[data-chosen="file"]') ? "[data-of-file], .answer" : ".answer";
    for (const control of this.form.elements) {
      const stated = control.type !== "file" && control.name && control.value && !control.closest(lapsing);
      if (stated && (control.checked || !/checkbox|radio/.test(control.type))) body.append(control.name, control.value);
    }
    await this.inTurn(async () => {
      body.append("draft", this.form.dataset.draft);
      const response = await ask("/drafts", { method: "POST", body });
      location.assign(address(response.headers.get("X-Draft")));
    });
  }

  removeFiles(field) {
    const body = new FormData();
    body.append("emptied", field);
    return this.#reloadAfter(body);
  }

  async #reloadAfter(body) {
    await this.inTurn(() => this.send("/drafts", body));
    location.reload();
  }
}

function address(token) {
  const here = new URL(location);
  here.searchParams.set("draft", token.split(".")[0]);
  return here;
}

const drafts = new Map([...document.querySelectorAll("form[data-draft]")].map((form) => [form, new Draft(form)]));

export const draftOf = (form) => drafts.get(form);

// A page that the browser kept in memory may show an earlier state of its draft.
addEventListener("pageshow", ({ persisted }) => persisted && drafts.size && location.reload());
