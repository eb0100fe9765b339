// The map. A tap opens a place, and a second, on a place that its stack can reach, gives a move.
import { choices, hasOptions } from "./choices.js";
import { all, copyOf, dialog, input, on, one } from "./dom.js";
import { buttons, folds, refill } from "./menu.js";
import { openPicker } from "./picker.js";

const READABLE = 0.53; // the scale at which a name has 12 pixels, and a place 44
const MOST_LISTED = 8;
let chosen = "";
let opener = document.activeElement;

const movesFrom = (/** @type {string} */ place) => choices().filter((choice) => choice.to && choice.at === place);
const knownOf = (/** @type {string} */ place) => all("[data-known]").find((it) => it.dataset.known === place);

/** @param {string} place */
function goTo(place) {
  const moves = movesFrom(chosen).filter((move) => move.to === place);
  const first = moves.find(hasOptions) ?? moves[0];
  if (!first) return;
  const others = moves.filter((move) => move !== first);
  const look = copyOf("look", { place });
  look.onclick = () => {
    dialog("#picker").close();
    choose(place);
  };
  const given = () => choose("");
  const instead = others.length ? [copyOf("instead"), buttons(others, given)] : [];
  const facts = [...(knownOf(place)?.querySelector(".known")?.cloneNode(true).childNodes ?? [])];
  openPicker(first, [...instead, ...facts, look], given);
}

function showChosen() {
  const ends = [...new Set(movesFrom(chosen).map((move) => move.to))];
  for (const { classList, dataset } of all("#board .place")) {
    classList.toggle("chosen", dataset.place === chosen);
    classList.toggle("reachable", ends.includes(dataset.place ?? ""));
  }
  one("#place").hidden = !chosen;
  one("#place-name").textContent = chosen;
  input("#places").value = chosen;
  const going = copyOf("going");
  going.toggleAttribute("open", ends.length <= MOST_LISTED);
  for (const end of ends) {
    const button = copyOf("go", { place: end });
    button.onclick = () => goTo(end);
    going.append(button);
  }
  const here = choices().filter((choice) => chosen && (choice.to || choice.at) === chosen);
  refill(one("#place-orders"), [...(ends.length ? [going] : []), ...folds(here)]);
  one("#place-facts").replaceChildren(...(knownOf(chosen)?.cloneNode(true).childNodes ?? []));
}

/**
 * @param {string} place nothing closes the panel
 * @param {boolean} forNews it opens at last turn's account
 */
function choose(place, forNews = false) {
  const panel = one("#place");
  const hadFocus = panel.contains(document.activeElement);
  if (!chosen) opener = document.activeElement;
  chosen = place;
  showChosen();
  if (!place) {
    const back = opener instanceof HTMLElement && opener !== document.body ? opener : one("#board .window");
    return hadFocus ? back.focus({ preventScroll: true }) : undefined;
  }
  panel.classList.toggle("for-news", forNews);
  panel.scrollTop = 0;
  const isOverTheMap = getComputedStyle(panel).position === "fixed";
  (isOverTheMap ? one("#spending") : panel).scrollIntoView({ block: isOverTheMap ? "start" : "nearest" });
  reveal(isOverTheMap ? panel.getBoundingClientRect().top : innerHeight);
}

/**
 * Pans to the chosen place, if it is near an edge or behind the panel.
 * @param {number} floor
 */
function reveal(floor) {
  const view = one("#board .window");
  const frame = view.getBoundingClientRect();
  const { x, y, width, height, top, bottom, left, right } = one("#board .chosen circle").getBoundingClientRect();
  const lowest = Math.min(frame.bottom, floor);
  if (top > frame.top && bottom < lowest && left > frame.left && right < frame.right) return;
  view.scrollBy(x + width / 2 - (frame.left + frame.right) / 2, y + height / 2 - (frame.top + lowest) / 2);
}

/**
 * Targets overlap. A battle or a flag comes first, then the nearest place, then an arrow, and last a region.
 * @param {MouseEvent} event
 */
function tapped({ clientX, clientY }) {
  const hits = document.elementsFromPoint(clientX, clientY);
  /** @param {Element} circle */
  function distance(circle) {
    const { x, y, width, height } = circle.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  }
  const within = (/** @type {string} */ selector) => hits.filter((hit) => hit.matches(selector));
  const near = within(".place circle").sort((one, other) => distance(one) - distance(other));
  const ranked = [...within(".battle *, .change *"), ...near, ...within(".reachable *"), ...within(".move *"), ...hits];
  const target = ranked.map((hit) => hit.closest(".news, .place")).find(Boolean);
  const news = target?.getAttribute("data-news");
  return { place: news ?? target?.getAttribute("data-place") ?? "", isNews: Boolean(news) };
}

/** A map that is too small to read opens larger, at the seat's own forces. */
function frameMap() {
  const [view, picture] = [one("#board .window"), one("#board .window > svg")];
  if (view.style.getPropertyValue("--shape")) return;
  const [width, height] = [Number(picture.getAttribute("width")), Number(picture.getAttribute("height"))];
  view.style.setProperty("--shape", String(width / height));
  view.style.setProperty("--zoom", String(Math.max(1, (READABLE * width) / picture.clientWidth)));
  const [x, y] = JSON.parse(one("#board").dataset.centre ?? "[0, 0]");
  view.scrollTo(x * picture.clientWidth - view.clientWidth / 2, y * picture.clientHeight - view.clientHeight / 2);
}

on("click", "#board .window", (_, event) => {
  const { place, isNews } = tapped(event);
  if (movesFrom(chosen).some((move) => move.to === place)) goTo(place);
  else choose(place === chosen && !isNews ? "" : place, isNews);
});

on("change", "#places", () => choose(input("#places").value));
on("click", "#place-close", () => choose(""));
on("keydown", "#place, #board", (_, { key }) => key === "Escape" && choose(""));
on("click", "button[data-news]", (button) => {
  choose(button.dataset.news ?? "", true);
  one("#place").focus({ preventScroll: true });
});

document.addEventListener("sheet-listed", () => {
  if (!document.getElementById("arrows")) {
    one("#place").hidden = true; // the turn is held, so its map is secret
    return;
  }
  frameMap();
  one("#arrows").replaceChildren(...one("#planned").cloneNode(true).childNodes);
  showChosen();
});
