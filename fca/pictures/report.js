// All that the reader has chosen is one state, which the browser's history keeps. The page is always drawn from it.
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const about = (element) => one(`#about-${element.dataset.key}`);
const nodes = all(".stage [id^=concept-]"), rows = all("#best tbody tr"), headings = all("#best th");
for (const node of nodes) {
  node.dataset.key = node.id.slice("concept-".length);
  node.tabIndex = 0;
  node.setAttribute("role", "button");
  node.setAttribute("aria-label", `${about(node).querySelector("h3").textContent}: ${about(node).querySelector(".intent").textContent}`);
}
const choosable = all("[data-key]");
let state = { key: null, search: "", highlight: one("#highlight")?.value ?? "", column: 0, descending: true, ...history.state };
let opener;

// Back undoes a `step`. Lesser changes, such as each letter typed, join the present one.
function change(changes, step = false) {
  history.replaceState(state, "");
  state = { ...state, ...changes };
  history[step ? "pushState" : "replaceState"](state, "");
  show();
}

function show() {
  showChoice();
  showHighlight();
  showOrder();
  if (crosses) showSearch();
}

function showChoice() {
  one("#details").hidden = !state.key;
  for (const article of all("#details article")) article.hidden = article.id !== `about-${state.key}`;
  for (const element of choosable) element.classList.toggle("chosen", element.dataset.key === state.key);
}

function showHighlight() {
  if (!one("#highlight")) return;
  one("#highlight").value = state.highlight;
  for (const key of all(".of-highlight")) key.hidden = !state.highlight;
  for (const node of all("#diagram [data-key]")) {
    const isKept = about(node).dataset.kept.split(" ").includes(state.highlight);
    node.classList.toggle("kept", !!state.highlight && isKept);
    node.classList.toggle("removed", !!state.highlight && !isKept);
  }
}

function showOrder() {
  const value = (row) => +row.cells[state.column].dataset.value;
  const sorted = [...rows].sort((a, b) => (state.descending ? value(b) - value(a) : value(a) - value(b)) || 0);
  // Moving a row would take the focus from it.
  if (all("#best tbody tr").some((row, place) => row !== sorted[place])) one("#best tbody").append(...sorted);
  for (const heading of headings) heading.removeAttribute("aria-sort");
  if (state.column) headings[state.column].setAttribute("aria-sort", state.descending ? "descending" : "ascending");
}

function showSearch() {
  if (one("#search").value !== state.search) one("#search").value = state.search;
  const { parts, fits } = answer(state.search, rows.map((row) => row.dataset.key), (search) => change({ search }, true));
  one("#answer").replaceChildren(...parts);
  const fitting = rows.filter((row) => fits(row.dataset.key, JSON.parse(row.dataset.attributes)));
  for (const row of rows) row.hidden = fitting.length > 0 && !fitting.includes(row);
  const told = fitting.length ? `Your search narrows these ${rows.length} to ${fitting.length}.` :
    `None of these ${rows.length} fits your search, so all are shown. They are only the best groups, not the whole table.`;
  one("#found").textContent = state.search.trim() ? told : "";
}

// The panel takes room from the page, and what was chosen should stay where the reader sees it.
function keepingInPlace(element, action) {
  const before = element?.getBoundingClientRect().top;
  action();
  if (element) scrollBy(0, element.getBoundingClientRect().top - before);
}

function choose(element) {
  opener = element;
  keepingInPlace(element, () => change({ key: element.dataset.key }, element.dataset.key !== state.key));
  one("#details").scrollTop = 0;
  one("#details").focus({ preventScroll: true });
}

function closeDetails() {
  keepingInPlace(opener, () => change({ key: null }, true));
  opener?.focus({ preventScroll: true });
}

for (const element of choosable) {
  element.addEventListener("click", () => choose(element));
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose(element);
  });
}
for (const button of all("#best th button")) {
  const column = button.parentElement.cellIndex;
  button.addEventListener("click", () => change({ column, descending: column !== state.column || !state.descending }));
}
one("#close").addEventListener("click", closeDetails);
addEventListener("keydown", (event) => event.key === "Escape" && state.key && closeDetails());
one("#highlight")?.addEventListener("change", ({ target }) => change({ highlight: target.value }));
one("#search").addEventListener("input", ({ target }) => change({ search: target.value }));
// A link to a section makes an entry with no state, which takes over the present one.
addEventListener("popstate", (event) => {
  state = event.state ?? state;
  change({});
});

all("figure").forEach(setUpStage);
change({});
unpackTable().then(show);
