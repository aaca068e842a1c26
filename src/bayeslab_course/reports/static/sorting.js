// A click on a heading sorts its table. A cell's data-value, if it has one, is a number to sort by.

for (const heading of document.querySelectorAll("table.sortable th")) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.append(...heading.childNodes);
  heading.append(button);
  button.onclick = () => {
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.ariaSort = null;
    heading.ariaSort = direction === 1 ? "ascending" : "descending";
    const body = heading.closest("table").tBodies[0];
    const compare = (a, b) =>
      "value" in a.dataset
        ? a.dataset.value - b.dataset.value
        : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
    const cell = (row) => row.cells[heading.cellIndex];
    body.append(...[...body.rows].sort((a, b) => direction * compare(cell(a), cell(b))));
  };
}
