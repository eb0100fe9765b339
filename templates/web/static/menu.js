// Buttons for the orders that could be given, in a fold for each group.
import { choices, hasOptions } from "./choices.js";
import { all, copyOf, dialog, on, one } from "./dom.js";
import { give, openPicker } from "./picker.js";

/** @typedef {import("./choices.js").Choice} Choice */

const MOST_UNFOLDED = 8;

/**
 * A move always opens the picker, which may warn against it.
 * @param {Choice[]} some
 * @param {() => void} [given]
 */
export function buttons(some, given) {
  const holder = copyOf("choices");
  for (const choice of some) {
    const opens = hasOptions(choice) || Boolean(choice.to);
    const button = copyOf(opens ? "opening" : "choice", { text: choice.text, note: choice.note });
    button.classList.toggle("suggested", choice.suggested);
    button.onclick = ({ detail }) => {
      if (detail > 1) return; // a double tap gives one order
      if (opens) openPicker(choice, [], given);
      else give(choice.text);
    };
    holder.append(button);
  }
  return holder;
}

/**
 * @param {Choice[]} some
 * @param {"group" | "subject"} key
 */
function grouped(some, key) {
  const names = [...new Set(some.map((choice) => choice[key]))];
  return names.map((name) => ({ name, members: some.filter((choice) => choice[key] === name) }));
}

/** @param {string} title @param {string} key @param {number} count @param {Node[]} children */
function fold(title, key, count, children) {
  const made = copyOf("fold", { title, count });
  made.dataset.key = key;
  made.append(...children);
  return made;
}

/**
 * A long group has a fold for each subject.
 * @param {Choice[]} some
 */
export function folds(some) {
  return grouped(some, "group").map(({ name: group, members: whole }) => {
    const subjects = grouped(whole, "subject");
    const isFlat = whole.length <= MOST_UNFOLDED || subjects.length === 1;
    const inner = (isFlat ? [{ name: "", members: whole }] : subjects).map(({ name, members }) =>
      name ? fold(name, `${group}/${name}`, members.length, [buttons(members)]) : buttons(members),
    );
    return fold(group, group, whole.length, inner);
  });
}

/**
 * Keeps the folds that were open, and the keyboard's place.
 * @param {HTMLElement} holder
 * @param {Node[]} children
 */
export function refill(holder, children) {
  const open = all("details[open]", holder).map((made) => made.dataset.key);
  const focused = holder.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.closest("details")?.dataset.key;
  holder.replaceChildren(...children);
  for (const made of all("details", holder)) if (open.includes(made.dataset.key)) made.setAttribute("open", "");
  if (!focused) return;
  const within = all("details", holder).find((made) => made.dataset.key === key) ?? holder;
  const controls = all("summary, button", within);
  const same = controls.find((control) => control.textContent === focused.textContent);
  (same ?? controls[0] ?? holder).focus({ preventScroll: true });
}

function fillMenu() {
  const found = choices();
  const suggested = found.filter((choice) => choice.suggested);
  const first = suggested.length ? [copyOf("suggested"), buttons(suggested), copyOf("every")] : [];
  refill(one("#menu-choices"), [...first, ...folds(found)]);
  one("#menu-spending").replaceChildren(...all("#spending .purse").map((purse) => purse.cloneNode(true)));
  one("#menu-change").textContent = document.querySelector("#change > span")?.textContent ?? "";
}

on("click", "[data-menu]", () => {
  fillMenu();
  one("#menu-change").replaceChildren();
  dialog("#menu").showModal();
});

document.addEventListener("sheet-listed", () => dialog("#menu").open && fillMenu());
