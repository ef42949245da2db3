// A list on the set-up page always ends in a blank row. Its boxes are named "LIST.ROW.PART".

for (const list of document.querySelectorAll("[data-rows]")) {
  list.addEventListener("input", ({ target }) => {
    const last = list.lastElementChild;
    if (!last.contains(target)) return;
    const row = last.cloneNode(true);
    for (const box of row.querySelectorAll("[name]")) {
      box.name = box.name.replace(/\d+/, (number) => Number(number) + 1);
      box.value = "";
    }
    list.append(row);
  });
}
