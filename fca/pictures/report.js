// The page is complete without this script, which only shows, hides, sorts and moves what is there.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const svg = one("#stage svg"), nodes = all("#stage [id^=concept-]"), rows = all("#best tbody tr");
const about = (element) => one(`#about-${element.dataset.key}`);

for (const node of nodes) {
  node.dataset.key = node.id.slice("concept-".length);
  node.tabIndex = 0;
}
for (const element of [...nodes, ...rows]) {
  const choose = () => {
    for (const article of all("#details article")) article.hidden = article !== about(element);
    for (const other of [...nodes, ...rows]) other.classList.toggle("chosen", other.dataset.key === element.dataset.key);
  };
  element.addEventListener("click", choose);
  element.addEventListener("keydown", (event) => event.key === "Enter" && choose());
}

one("#highlight")?.addEventListener("change", ({ target: { value } }) => {
  for (const node of nodes) node.classList.toggle("compatible", !!value && about(node).dataset.sets.split(" ").includes(value));
});

const view = svg.viewBox.baseVal, whole = svg.getAttribute("viewBox"), wholeWidth = view.width;
svg.style.maxHeight = `${1.7 * view.height}px`;
function zoom(factor, { x, y } = { x: view.x + view.width / 2, y: view.y + view.height / 2 }) {
  const scale = Math.min(Math.max(view.width / factor, 60), 2 * wholeWidth) / view.width;
  const box = [x - (x - view.x) * scale, y - (y - view.y) * scale, view.width * scale, view.height * scale];
  svg.setAttribute("viewBox", box.join(" "));
}
for (const button of all("[data-zoom]")) button.addEventListener("click", () => zoom(+button.dataset.zoom));
one("#fit").addEventListener("click", () => svg.setAttribute("viewBox", whole));
svg.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  const pointer = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  zoom(Math.exp(-event.deltaY / 300), pointer);
}, { passive: false });
svg.addEventListener("pointermove", (event) => {
  if (event.buttons !== 1) return;
  view.x -= event.movementX / svg.getScreenCTM().a;
  view.y -= event.movementY / svg.getScreenCTM().a;
});

one("#search").addEventListener("input", ({ target: { value } }) => {
  const words = value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of rows) {
    const text = row.cells[1].textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word) || (word.length > 5 && row.dataset.key.startsWith(word)));
  }
  one("#found").value = words.length ? `${rows.filter((row) => !row.hidden).length} of ${rows.length}` : "";
});

for (const heading of all("#best th:has(button)")) {
  heading.addEventListener("click", () => {
    const sign = heading.getAttribute("aria-sort") === "descending" ? 1 : -1;
    for (const other of all("#best th")) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const value = (row) => +row.cells[heading.cellIndex].dataset.value;
    one("#best tbody").append(...[...rows].sort((a, b) => sign * (value(a) - value(b)) || 0));
  });
}
