// Buttons for a ruleset's `choices`, and the dialog that fills in an order's blank. Nothing here knows any game.
import { button, byId, element } from "./dom.js";

const dialog = byId("picker");

function grouped(choices, key) {
  const groups = new Map();
  for (const choice of choices) groups.set(choice[key], [...groups.get(choice[key]) ?? [], choice]);
  return [...groups];
}

function stepper(name, least, most, start, onchange) {
  const input = element("input", { type: "number", min: least, max: most, value: start, ariaLabel: name });
  const set = number => onchange(input.value = Math.max(least, Math.min(most, Math.trunc(number) || 0)));
  input.onchange = () => set(input.valueAsNumber);
  return element("div", { className: "stepper" }, element("span", {}, `${name} (up to ${most})`),
    button(() => set(input.valueAsNumber - 1), { ariaLabel: `Fewer: ${name}` }, "−"), input,
    button(() => set(input.valueAsNumber + 1), { ariaLabel: `More: ${name}` }, "+"));
}

// The order stands as the ruleset spelt it until the player picks something.
function filler(choice, add) {
  const accept = button(() => { dialog.close(); add(accept.textContent); }, { className: "main" }, choice.text);
  const fill = words => { accept.textContent = words === "" ? choice.text : choice.blank.replace("{}", () => words); };
  const picked = new Map();  // in the order of picking, which is a list's order
  function pick(item, count) {
    count ? picked.set(item, count) : picked.delete(item);
    fill([...picked].map(([{ name, counted }, number]) => counted ? `${number} ${name}` : name).join(", "));
  }
  const rows = choice.items.map(item => item.counted
    ? stepper(item.name, 0, item.most, 0, count => pick(item, count))
    : element("label", { className: "tick" },
      element("input", { type: "checkbox", onchange: ({ target }) => pick(item, +target.checked) }), item.name));
  if (choice.numbers) {
    const start = parseInt(choice.text.slice(choice.blank.indexOf("{}"))) || choice.numbers[0];
    rows.push(stepper("How many", ...choice.numbers, start, fill));
  }
  return element("div", {}, ...rows, element("p", {}, "Add: ", accept, " ", element("small", {}, choice.note)));
}

export function openPicker(choices, add, about = []) {
  const cancel = button(() => dialog.close(), {}, "Cancel");
  dialog.replaceChildren(...choices.map(choice => filler(choice, add)), cancel, ...about);
  dialog.showModal();
  dialog.querySelector(".main").focus();
}

const hasOptions = ({ items, numbers }) => items.length > 1 || items[0]?.most > 1 || numbers?.[0] < numbers?.[1];

function buttons(choices, add) {
  return element("div", { className: "choices" }, ...choices.map(choice => button(
    () => hasOptions(choice) ? openPicker([choice], add) : add(choice.text),
    { className: choice.suggested ? "suggested" : "" },
    choice.text, hasOptions(choice) ? "… " : " ", element("small", {}, choice.note))));
}

function fold(title, key, ...children) {
  const made = element("details", {}, element("summary", {}, title), ...children);
  made.dataset.key = key;
  return made;
}

// A fold for each group, and in a long group one for each subject.
export function menus(choices, add) {
  return grouped(choices, "group").map(([group, all]) => fold(group, group,
    ...(all.length <= 8 ? [["", all]] : grouped(all, "subject")).map(([subject, some]) =>
      subject ? fold(subject, `${group}/${subject}`, buttons(some, add)) : buttons(some, add))));
}

// Keeps the folds that were open, and the keyboard's place.
export function refill(holder, children) {
  const open = [...holder.querySelectorAll("details[open]")].map(one => one.dataset.key);
  const focused = holder.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.closest("details")?.dataset.key;
  holder.replaceChildren(...children);
  const folds = [...holder.querySelectorAll("details")];
  folds.forEach(one => { one.open = open.includes(one.dataset.key); });
  if (!focused) return;
  const within = folds.find(one => one.dataset.key === key) ?? holder;
  const controls = [...within.querySelectorAll("summary, button")];
  (controls.find(one => one.textContent === focused.textContent) ?? controls[0] ?? byId("place"))?.focus({ preventScroll: true });
}
