// The server makes every page. This script only updates one as the user types, and adds keys.
"use strict";

const PAUSE_MS = 120;
let timer, request;

// A field's text goes into the address, and the parts marked data-live are fetched anew.
function typed(field) {
  const address = new URL(location);
  address.searchParams.set(field.dataset.field, field.value);
  if (field.dataset.field === "row") address.searchParams.delete("page");
  history.replaceState(null, "", address);
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
}

async function refresh() {
  request?.abort();
  request = new AbortController();
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(location.href, { signal: request.signal });
    if (!response.ok) return location.reload();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of document.querySelectorAll("[data-live]")) {
      const fresh = page.getElementById(part.id);
      // The user may have moved on into a part, and must not lose their place.
      const place = [...part.querySelectorAll("a, input, [tabindex]")].indexOf(document.activeElement);
      const text = document.activeElement.value;
      part.replaceWith(fresh);
      const successor = fresh.querySelectorAll("a, input, [tabindex]")[place];
      successor?.focus();
      if (successor && text) successor.value = text;
    }
    offline.hidden = true;
    centreDiagram();
  } catch (error) {
    if (error.name !== "AbortError") offline.hidden = false;
  }
}

function centreDiagram() {
  const stage = document.querySelector(".stage");
  if (stage) stage.scrollLeft = (stage.scrollWidth - stage.clientWidth) / 2;
}

function boxToward(box, key) {
  const tier = box.closest(".tier");
  const boxes = [...tier.querySelectorAll(".box")];
  return {
    ArrowLeft: boxes[boxes.indexOf(box) - 1],
    ArrowRight: boxes[boxes.indexOf(box) + 1],
    ArrowUp: tier.previousElementSibling?.querySelector(".box"),
    ArrowDown: tier.nextElementSibling?.querySelector(".box"),
  }[key];
}

document.addEventListener("input", ({ target }) => {
  if (target.dataset.field) typed(target);
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
  let next;
  if (event.key === "/") next = document.getElementById("go");
  else if (event.target.matches(".box")) next = boxToward(event.target, event.key);
  if (next) {
    event.preventDefault();
    next.focus();
  }
});

// The cookie now holds the token, so it need not end up in bookmarks.
const opened = new URL(location);
if (opened.searchParams.has("token")) {
  opened.searchParams.delete("token");
  history.replaceState(null, "", opened);
}
centreDiagram();
