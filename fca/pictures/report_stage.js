// Zooms a diagram, and drags it with a mouse. Fingers and arrow keys move it as they do anything that scrolls.

// In pixels to a point. Labels are 9 points high, so they open at 12 pixels or more.
const LEAST_OPENING_SCALE = 4 / 3, MOST_OPENING_SCALE = 1.6, MOST_SCALE = 6;

function setUpStage(figure) {
  const stage = figure.querySelector(".stage"), sheet = figure.querySelector(".sheet"), drawings = [...sheet.children];
  // Some room is left for a scroll bar.
  const room = () => stage.offsetWidth - 20, headroom = () => parseFloat(getComputedStyle(stage).maxHeight) - 4;
  const largest = (side) => Math.max(...drawings.map((svg) => svg.viewBox.baseVal[side]));
  const within = (value, least, most) => Math.min(Math.max(value, least), most);
  let scale = within(Math.min(room() / largest("width"), headroom() / largest("height")), LEAST_OPENING_SCALE, MOST_OPENING_SCALE);

  // The drawings are arranged once, on a sheet as wide as the stage. From then on the sheet grows as a whole.
  const width = Math.max(room() / scale, largest("width"));
  for (const svg of drawings) Object.assign(svg.style, { width: `${(100 * svg.viewBox.baseVal.width) / width}%`, height: "auto" });
  function resize(wanted) {
    scale = wanted;
    sheet.style.width = `${width * scale}px`;
  }
  const fitting = () => Math.min(room() / width, (scale * headroom()) / sheet.offsetHeight, MOST_OPENING_SCALE);

  // The place under the point stays there.
  function zoom(factor, point) {
    const frame = stage.getBoundingClientRect(), before = sheet.getBoundingClientRect();
    const { x, y } = point ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
    resize(within(scale * factor, Math.min(fitting(), 1), MOST_SCALE));
    const after = sheet.getBoundingClientRect(), grown = after.width / before.width;
    stage.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
  }

  resize(scale);
  // It opens on the first finding, or else in the middle of the first drawing.
  const finding = drawings[0].getElementById(`concept-${document.querySelector("#findings li")?.dataset.key}`);
  const place = (finding && drawings[0].clientWidth > stage.clientWidth ? finding : drawings[0]).getBoundingClientRect();
  stage.scrollLeft = place.x + place.width / 2 - stage.getBoundingClientRect().x - stage.clientWidth / 2;

  for (const button of figure.querySelectorAll("[data-zoom]")) button.addEventListener("click", () => zoom(+button.dataset.zoom));
  figure.querySelector("[data-fit]").addEventListener("click", () => resize(fitting()));
  stage.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 300), { x: event.clientX, y: event.clientY });
  }, { passive: false });
  stage.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) stage.scrollBy(-event.movementX, -event.movementY);
  });

  let spread;
  for (const kind of ["touchstart", "touchmove"]) {
    stage.addEventListener(kind, (event) => {
      if (event.touches.length !== 2) return;
      if (event.cancelable) event.preventDefault();
      const [a, b] = event.touches, now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
      if (kind === "touchmove" && spread) zoom(now / spread, { x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 });
      spread = now;
    }, { passive: false });
  }
}
