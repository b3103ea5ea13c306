// Sorts the games, and narrows the games or the positions to those behind the figure that was clicked.

const $ = (id) => document.getElementById(id);

function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1)), list = place.get("show");
  const wanted = [...place].filter(([key, value]) => key !== "show" && value);
  for (const section of document.querySelectorAll("[data-list]")) {
    const filters = section.id === list ? wanted : [], items = [...section.querySelectorAll("[data-item]")];
    const fits = (item) => filters.every(([key, value]) => value === "any" ? item.dataset[key] : item.dataset[key] === value);
    items.forEach((item) => { item.hidden = !fits(item); });
    const words = filters.map(([key, value]) => value === "any" ? `${key} positions` : value).join(", ");
    section.querySelector(".filter").hidden = !filters.length;
    section.querySelector(".filter span").textContent = `${words}: ${items.filter(fits).length} of ${items.length}.`;
    if (section.id === "positions") section.hidden = list !== "positions";
    if (section.id === list) section.scrollIntoView();
  }
}

function sortBy(header) {
  const direction = header.ariaSort === "ascending" ? -1 : 1, body = $("game-rows");
  const key = (row) => row.cells[header.cellIndex].dataset.key ?? row.cells[header.cellIndex].textContent;
  const order = new Intl.Collator(undefined, { numeric: true });
  // A game with no figure comes last either way.
  const compare = (a, b) => (key(a) === "") - (key(b) === "") || direction * order.compare(key(a), key(b));
  [...body.rows].sort(compare).forEach((row) => body.append(row));
  [...header.parentNode.cells].forEach((cell) => { cell.ariaSort = null; });
  header.ariaSort = direction > 0 ? "ascending" : "descending";
}

document.querySelectorAll("#games thead button").forEach((button) => button.addEventListener("click", () => sortBy(button.parentNode)));
addEventListener("hashchange", followAddress);
// A second click on the same figure changes no address.
addEventListener("click", (event) => event.target.closest("a")?.href === location.href && followAddress());
followAddress();
