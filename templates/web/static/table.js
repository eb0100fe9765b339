// A board game's table: what its buttons do to the sheet, and the questions that are asked beside it.
import { all, input, on, one } from "./dom.js";
import { keepFields } from "./kept.js";
import "./map.js";
import { ask, pieceOf } from "./server.js";
import * as sheet from "./sheet.js";
import { tellChange } from "./undo.js";

const TYPING = 350;
let typing = 0;
let isFiling = false;
let edition = 0; // of the sheet, so that no answer outlives the one that it was for
let oddsFor = -1;

/**
 * @param {"odds" | "answer" | "advice" | "trial"} name
 * @param {string} fields the selector of those to send with the sheet
 */
async function fill(name, fields) {
  const [holder, askedAt] = [document.getElementById(name), edition];
  if (!holder) return false;
  const body = new URLSearchParams({ text: sheet.text() });
  for (const field of /** @type {HTMLInputElement[]} */ (all(fields))) body.set(field.name, field.value);
  holder.ariaBusy = "true";
  const answer = await ask(`${sheet.path}/${name}`, body);
  holder.ariaBusy = null;
  if (!answer || askedAt !== edition) return false;
  holder.replaceChildren(...(answer.ok || name !== "odds" ? pieceOf(answer) : []));
  return true;
}

async function playTrial() {
  if (!(await fill("trial", "#guesses [name]"))) return;
  one("#trial").focus({ preventScroll: true });
  one("#trial").scrollIntoView();
}

function addTyped() {
  const line = input("#line");
  const [order, before] = [line.value.trim(), sheet.text()];
  line.value = "";
  if (!order) return;
  sheet.add(order);
  tellChange("added", order, before);
}

async function file() {
  if (isFiling) return;
  isFiling = true;
  addTyped();
  await sheet.act("file");
  isFiling = false;
  tellChange(null);
  if (document.activeElement === document.body) one("#state").focus({ preventScroll: true });
  document.querySelector("#trouble, #late, #overtaken")?.scrollIntoView({ block: "center" });
}

/** @type {Record<string, () => unknown>} */
const actions = {
  add: addTyped,
  file,
  trial: playTrial,
  answer: () => fill("answer", "#question"),
  advice: () => fill("advice", "#advice [name]"),
};

on("submit", "#sheet", (_, event) => {
  event.preventDefault();
  const action = event.submitter?.getAttribute("value") ?? "add";
  if (action in actions) actions[action]?.();
  else sheet.act(action);
});

on("keydown", "[data-enter]", (field, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  actions[field.dataset.enter ?? ""]?.();
});

on("input", "#text", () => {
  sheet.replace(sheet.text());
  tellChange(null);
  clearTimeout(typing);
  typing = setTimeout(() => sheet.refresh(), TYPING);
});

// An entry's ✕, or its guess. The keyboard's place goes to the entry that then stands there.
on("click", "#entries [data-becomes]", async (button) => {
  const entry = button.closest("li");
  if (!entry) return;
  const [place, before] = [all("#entries > li").indexOf(entry), sheet.text()];
  const listed = sheet.amend(entry, JSON.parse(button.dataset.becomes ?? "[]"));
  tellChange(button.dataset.change ?? "", button.dataset.order, before);
  await listed;
  if (document.activeElement !== document.body && !document.activeElement?.closest("#entries")) return;
  const crosses = all("#entries .remove");
  (crosses[place] ?? crosses.at(-1) ?? one("#sheet-title")).focus({ preventScroll: true });
});

// Any button may offer a whole sheet.
on("click", "[data-sheet]", (button) => {
  const before = sheet.text();
  if (button.closest("#late")) sheet.forgetLate();
  sheet.replace(button.dataset.sheet ?? "");
  sheet.refresh();
  tellChange("replaced", "", before);
  one("#sheet-title").focus({ preventScroll: true });
});

on("click", "#forget", () => {
  sheet.forgetLate();
  sheet.refresh();
  one("#sheet-title").focus({ preventScroll: true });
});

on("click", "#reroll", () => {
  const roll = input("#roll");
  roll.value = String((roll.valueAsNumber || 1) + 1);
  keepFields(one("#guesses"));
  playTrial();
});

document.addEventListener("sheet-edited", () => {
  edition += 1;
  for (const holder of all("#odds, #answer, #advice, #trial")) holder.replaceChildren();
});

document.addEventListener("sheet-listed", async () => {
  if (oddsFor === edition || !document.querySelector("#entries li")) return;
  oddsFor = edition;
  if (!(await fill("odds", "#odds [name]"))) oddsFor = -1;
});

sheet.start();
