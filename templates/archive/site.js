// The map's zoom and the archive's stepper. It imports nothing, since a static page holds it whole.

const DRAG = 6; // pixels, beyond which a click was the end of a drag
const CLOSEST = 6;

/** @param {Event} event */
function windowOf({ target }) {
  const view = target instanceof Element && target.closest(".map")?.querySelector(".window");
  return view instanceof HTMLElement ? view : null;
}

/**
 * What is in the middle stays there, or else the place that is chosen comes there.
 * @param {HTMLElement} view
 * @param {number} factor
 */
function zoom(view, factor) {
  const picture = view.firstElementChild;
  if (!picture) return;
  const before = picture.getBoundingClientRect();
  const kept = (picture.querySelector(".chosen") ?? view).getBoundingClientRect();
  const scale = Number(view.style.getPropertyValue("--zoom") || 1);
  const next = Math.min(CLOSEST, Math.max(1, scale * factor));
  view.style.setProperty("--zoom", String(next));
  view.scrollTo(
    ((kept.x + kept.width / 2 - before.x) * next) / scale - view.clientWidth / 2,
    ((kept.y + kept.height / 2 - before.y) * next) / scale - view.clientHeight / 2,
  );
}

// A finger pans by scrolling. A mouse drags, and two fingers or Ctrl with the wheel zoom.
let dragged = 0;
let spread = 0;

addEventListener("pointerdown", () => {
  dragged = 0;
});

addEventListener("pointermove", (event) => {
  const view = event.pointerType === "mouse" && event.buttons ? windowOf(event) : null;
  if (!view) return;
  dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
  view.scrollBy(-event.movementX, -event.movementY);
});

addEventListener(
  "click",
  (event) => {
    const view = windowOf(event);
    const way = event.target instanceof HTMLElement && event.target.dataset.zoom;
    if (view && way) zoom(view, way === "in" ? 1.5 : 1 / 1.5);
    else if (view && dragged > DRAG) event.stopPropagation();
  },
  true,
);

addEventListener(
  "wheel",
  (event) => {
    const view = event.ctrlKey && windowOf(event);
    if (!view) return;
    event.preventDefault();
    zoom(view, event.deltaY < 0 ? 1.1 : 1 / 1.1);
  },
  { passive: false },
);

addEventListener("touchmove", (event) => {
  const [one, other] = event.touches;
  const view = windowOf(event);
  if (!(view && one && other)) return;
  const now = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  if (spread) zoom(view, now / spread);
  spread = now;
});

addEventListener("touchend", () => {
  spread = 0;
});

/** @param {HTMLInputElement} slider */
function makeStepper(slider) {
  const [back, forward, shown, map] = ["back", "forward", "shown", "map"].map((id) => document.getElementById(id));
  const turns = document.querySelectorAll(".turns a[data-picture]");

  /** @param {number} step */
  function show(step) {
    slider.valueAsNumber += step;
    const turn = turns[slider.valueAsNumber];
    if (!(turn instanceof HTMLAnchorElement)) return;
    shown?.replaceChildren(turn.text);
    shown?.setAttribute("href", turn.href);
    map?.setAttribute("src", turn.dataset.picture ?? "");
    back?.toggleAttribute("disabled", slider.value === slider.min);
    forward?.toggleAttribute("disabled", slider.value === slider.max);
  }

  back?.addEventListener("click", () => show(-1));
  forward?.addEventListener("click", () => show(1));
  slider.addEventListener("input", () => show(0));
  // After Back, the browser restores the slider only once the page has loaded.
  addEventListener("pageshow", () => setTimeout(show, 0, 0));
}

const slider = document.querySelector("#slider[data-steps]");
if (slider instanceof HTMLInputElement) makeStepper(slider);
