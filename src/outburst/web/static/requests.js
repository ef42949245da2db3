// Asking the server for HTML, and putting it in place. All wording comes from the page or the server.

const language = document.documentElement.lang;

export const inLanguage = (path) => `${path}${path.includes("?") ? "&" : "?"}lang=${language}`;

// Resolves to a good response. Otherwise it rejects with the nodes that say what went wrong.
// `answered` sees any response, good or not.
export async function ask(path, options = {}, answered = () => {}) {
  let response;
  try {
    response = await fetch(inLanguage(path), { ...options, headers: { "X-Fragment": "1" } });
    answered(response);
    if (response.ok) return response;
    if (response.headers.get("Content-Type")?.startsWith("text/html")) {
      response = parse(await response.text()).querySelector(".problem");
    }
  } catch {
    response = null;
  }
  throw response instanceof Element ? response : problem(document.body.dataset.offline);
}

export function problem(text) {
  const box = Object.assign(document.createElement("p"), { className: "problem", textContent: `▲ ${text}` });
  box.setAttribute("role", "alert");
  return box;
}

export const asNode = (failure) => (failure instanceof Element ? failure : problem(document.body.dataset.offline));

export function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content;
}

// Each element of the answer fills the page's element of the same id.
export function place(html) {
  const focused = document.activeElement?.id;
  for (const part of [...parse(html).children]) {
    const slot = document.getElementById(part.id);
    const folded = slot.querySelector(":scope > details:not([open])");
    if (folded && !part.querySelector(".unsettled")) part.querySelector(":scope > details")?.removeAttribute("open");
    slot.replaceChildren(...part.childNodes);
    slot.classList.remove("stale");
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
