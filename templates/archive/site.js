// The map's zoom and the stepper. A classic script, since browsers load no module from a folder.
"use strict";

function makeZoomable(picture) {
  const frame = Object.assign(document.createElement("div"), { className: "map" });
  const bar = Object.assign(document.createElement("div"), { className: "zoom" });
  const view = Object.assign(document.createElement("div"), { className: "window" });
  picture.replaceWith(frame);
  frame.append(bar, view);
  view.append(picture);
  picture.draggable = false;

  let scale = 1;
  function zoom(factor) {
    const whole = picture.getBoundingClientRect(), kept = (picture.querySelector(".chosen") ?? view).getBoundingClientRect();
    const middle = [(kept.x + kept.width / 2 - whole.x) / scale, (kept.y + kept.height / 2 - whole.y) / scale];
    if (scale === 1) view.style.height = `${view.clientHeight}px`;
    scale = Math.min(6, Math.max(1, scale * factor));
    if (scale === 1) view.style.height = "";
    picture.style.width = `${scale * 100}%`;
    view.scrollTo(middle[0] * scale - view.clientWidth / 2, middle[1] * scale - view.clientHeight / 2);
  }
  for (const [sign, label, factor] of [["−", "Zoom out", 1 / 1.5], ["+", "Zoom in", 1.5]]) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: sign });
    button.setAttribute("aria-label", label);
    button.onclick = () => zoom(factor);
    bar.append(button);
  }

  // A finger pans by scrolling; a mouse drags, and two fingers or Ctrl with the wheel zoom.
  let dragged = 0, spread = 0;
  view.onpointerdown = () => { dragged = 0; };
  view.onpointermove = event => {
    if (event.pointerType !== "mouse" || !event.buttons) return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    view.scrollBy(-event.movementX, -event.movementY);
  };
  view.addEventListener("click", event => dragged > 6 && event.stopPropagation(), true);
  view.addEventListener("wheel", event => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
  }, { passive: false });
  view.addEventListener("touchmove", ({ touches }) => {
    if (touches.length !== 2) return;
    const now = Math.hypot(touches[0].clientX - touches[1].clientX, touches[0].clientY - touches[1].clientY);
    if (spread) zoom(now / spread);
    spread = now;
  }, { passive: true });
  view.addEventListener("touchend", () => { spread = 0; });
  return { view, zoom };
}

function makeStepper(slider) {
  const [back, forward, shown, map] = ["back", "forward", "shown", "map"].map(id => document.getElementById(id));
  const turns = [...document.querySelectorAll(".turns a[data-picture]")];
  function show(step) {
    slider.value = slider.valueAsNumber + step;
    const turn = turns[slider.value];
    [shown.textContent, shown.href, map.src] = [turn.textContent, turn.href, turn.dataset.picture];
    back.disabled = slider.value === slider.min;
    forward.disabled = slider.value === slider.max;
  }
  back.onclick = () => show(-1);
  forward.onclick = () => show(1);
  slider.oninput = () => show(0);
  // After Back, the browser restores the slider only once the page has loaded.
  addEventListener("pageshow", () => setTimeout(show, 0, 0));
}

document.querySelectorAll("img[alt='The board']").forEach(makeZoomable);
document.querySelectorAll("#slider[data-steps]").forEach(makeStepper);
