// The sheet's text. It is a draft in this browser until it is filed, and the server lists it after each change.
import { all, input, one } from "./dom.js";
import { keep, recall } from "./kept.js";
import { morph, showPage, watchClosely } from "./live.js";
import { send, tellRefusal } from "./server.js";

/**
 * @typedef {object} Draft
 * @property {string | null} text null while it is the sheet in force
 * @property {string} turn
 * @property {string} begun the version of the sheet that it was begun on
 * @property {string} late what was typed for a turn that has closed
 */

const form = one("#sheet");
const box = input("#text");
const key = `${form.dataset.keeps}/sheet`;
export const path = form.getAttribute("action") ?? "";

/** @param {string} name @param {ParentNode} page */
const hidden = (name, page = document) => input(`#listed input[name=${name}]`, page).value;

/** @returns {Draft} */
function asShown() {
  const text = one("#listed").dataset.changed ? box.value : null;
  return { text, turn: hidden("turn"), begun: hidden("begun"), late: hidden("late") };
}

let draft = asShown();
let saved = "null";
let seen = hidden("version"); // the latest sheet in force that the player has been shown
let edits = 0;
let listedAt = 0; // the number of edits that the list shows
let queue = Promise.resolve();
let waiting = 0;

// The list names lines by number. Each keeps its slot until the next list comes, so quick taps cannot miss.
/** @type {string[][]} */
let slots = [];
/** @type {string[]} */
let added = [];
let firstLater = Infinity; // the slot where the orders for later turns begin

export const text = () => box.value;

/** @param {string} value @param {number} later the line where later turns begin, if it is known */
function resetSlots(value, later = 0) {
  slots = value ? value.split("\n").map((line) => [line]) : [];
  added = [];
  firstLater = later ? later - 1 : slots.length;
}

/** @param {string[]} more */
const joined = (more = []) => [...slots.slice(0, firstLater), added, more, ...slots.slice(firstLater)].flat();

/**
 * The sheet as it would be with one more order, and that order's line.
 * @param {string} order
 */
export function withOrder(order) {
  return { text: joined([order]).join("\n"), at: String(slots.slice(0, firstLater).flat().length + added.length + 1) };
}

function save() {
  const value = draft.text === null && !draft.late ? null : draft;
  if (JSON.stringify(value) !== saved) keep(key, value);
  saved = JSON.stringify(value);
}

function edited() {
  edits += 1;
  form.toggleAttribute("data-edited", true);
  document.dispatchEvent(new Event("sheet-edited"));
}

/** @param {string} value */
function write(value) {
  if (box.value !== value) box.value = value;
  draft.text = value;
  save();
  edited();
}

/** @param {string} order */
export function add(order) {
  added.push(order);
  for (const entry of all("#entries [data-kind=pass]")) slots[Number(entry.dataset.first) - 1] = [];
  write(joined().join("\n"));
  return refresh();
}

/**
 * Puts other lines in the place of an entry's.
 * @param {HTMLElement} entry
 * @param {string[]} lines
 */
export function amend(entry, lines) {
  const [first, length] = [Number(entry.dataset.first), Number(entry.dataset.length)];
  slots.fill([], first - 1, first - 1 + length);
  slots[first - 1] = lines;
  for (const touched of all(`#entries [data-first="${first}"]`)) touched.inert = true;
  write(joined().join("\n"));
  return refresh();
}

/**
 * The list no longer fits the text, so it takes no taps until `refresh` has renewed it.
 * @param {string} value
 */
export function replace(value) {
  for (const entry of all("#entries li")) entry.inert = true;
  resetSlots(value);
  write(value);
}

export function forgetLate() {
  draft.late = "";
  edits += 1;
  save();
}

/** @param {import("./server.js").Answer} answer */
function show({ page }) {
  const listed = one("#listed", page).dataset.text ?? "";
  const hasChanged = listed.trim() !== box.value.trim() || hidden("turn", page) !== hidden("turn");
  if (page.querySelector("#page")) showPage(page, true);
  else for (const part of all("body > [id]", page)) morph(one(`#${part.id}`), part, true);
  if (hasChanged) box.value = listed;
  resetSlots(listed, Number(one("#listed").dataset.later));
  [draft, seen, listedAt] = [asShown(), hidden("version"), edits];
  save();
  form.toggleAttribute("data-edited", false);
  if (hasChanged) document.dispatchEvent(new Event("sheet-edited"));
  document.dispatchEvent(new Event("sheet-listed"));
}

/** @param {string} action */
async function exchange(action) {
  const [sentAt, { turn, begun, late }] = [edits, draft];
  const stamp = one("#page").dataset.stamp ?? "";
  const body = new URLSearchParams({ action, turn, begun, late, stamp, version: seen, once: hidden("once") });
  if (draft.text !== null || action === "file") body.set("text", box.value);
  const answer = await send(path, body);
  if (!answer) return;
  if (!answer.page.querySelector("#listed")) {
    listedAt = sentAt;
    return tellRefusal(answer);
  }
  const isFiled = action === "file" && answer.ok;
  if (isFiled) draft.begun = seen = hidden("version", answer.page);
  if (sentAt === edits && (isFiled || action === "refresh" || !answer.ok)) show(answer);
  else if (action !== "refresh") await exchange("refresh"); // that answer lacks the draft
}

/**
 * One request at a time.
 * @param {() => Promise<void>} task
 */
function enqueue(task) {
  waiting += 1;
  form.ariaBusy = "true";
  queue = queue
    .then(task)
    .catch(reportError)
    .finally(() => {
      waiting -= 1;
      form.ariaBusy = String(waiting > 0);
    });
  return queue;
}

export const refresh = (hasNews = false) =>
  enqueue(async () => {
    if (hasNews || listedAt !== edits) await exchange("refresh");
  });

/** @param {string} action such as "file" */
export const act = (action) => enqueue(() => exchange(action)).then(watchClosely);

/** The draft that another tab, or an earlier visit, has left. */
function adopt() {
  const found = recall(key);
  if (JSON.stringify(found) === saved) return;
  saved = JSON.stringify(found);
  draft = found ?? { ...draft, text: null, late: "" };
  if (draft.text !== null) {
    seen = draft.begun;
    replace(draft.text);
  } else edited();
  refresh();
}

export function start() {
  box.value = box.defaultValue; // and not what the browser remembers
  resetSlots(box.value, Number(one("#listed").dataset.later));
  form.ariaBusy = "false";
  document.dispatchEvent(new Event("sheet-listed"));
  adopt();
  addEventListener("storage", (event) => event.key === key && adopt());
  addEventListener("pageshow", adopt);
  document.addEventListener("pulse", (event) => {
    event.preventDefault();
    const hasNews = event instanceof CustomEvent && event.detail;
    if (!waiting && (hasNews || listedAt !== edits)) refresh(hasNews);
  });
}
