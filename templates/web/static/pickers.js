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
  const allowed = number => Math.max(least, Math.min(most, Math.trunc(number) || 0));
  const set = number => onchange(input.value = allowed(number));
  input.oninput = () => onchange(allowed(input.valueAsNumber));
  input.onchange = () => set(input.valueAsNumber);
  return element("div", { className: "stepper" }, element("span", {}, `${name} (up to ${most})`),
    button(() => set(input.valueAsNumber - 1), { ariaLabel: `Fewer: ${name}` }, "−"), input,
    button(() => set(input.valueAsNumber + 1), { ariaLabel: `More: ${name}` }, "+"));
}

// A row for each item, set to what `words` lists.
function itemRows(items, words, onchange) {
  const picked = new Map();  // in the order of picking, which is a list's order
  for (const part of words.split(", ")) {
    const [, count = 1, name] = part.match(/^(?:(\d+) )?(.*)/);
    const item = items.find(one => one.name === name) ?? items.find(one => one.name === `${name}S`);
    if (item) picked.set(item, +count);
  }
  function pick(item, count) {
    count ? picked.set(item, count) : picked.delete(item);
    onchange([...picked].map(([{ name, counted }, number]) => counted ? `${number} ${name}` : name).join(", "));
  }
  const hint = picked.size ? "" : element("p", { className: "muted" }, "Or pick only some:");
  return [hint, ...items.map(item => item.counted
    ? stepper(item.name, 0, item.most, picked.get(item) ?? 0, count => pick(item, count))
    : element("label", { className: "tick" }, element("input",
      { type: "checkbox", checked: picked.has(item), onchange: ({ target }) => pick(item, +target.checked) }), item.name))];
}

// The controls open at what the order says, and its button follows them.
function filler(choice, add) {
  const fixed = choice.blank.split("{}");
  const literal = words => words.replace(/[^\w ]/g, "\\$&").replace(/S\b/g, "S?");  // a word after 1 may be singular
  const fills = choice.text.match(`^${fixed.map(literal).join("(.+)")}$`)?.slice(1) ?? [];
  const accept = button(() => { dialog.close(); add(accept.textContent); }, { className: "main" }, choice.text);
  const fill = blank => words => {
    fills[blank] = words;
    accept.disabled = fills.includes("");
    accept.textContent = fixed.map((part, at) => at ? (fills[at - 1] === "" ? "…" : fills[at - 1]) + part : part).join("");
  };
  const rows = choice.numbers  // an order that names no number means as many as it can
    ? [stepper(fixed.join("…"), ...choice.numbers, parseInt(fills[0] ?? choice.numbers[1]), fill(0))]
    : choice.items.length ? itemRows(choice.items, fills[0] ?? "", fill(0)) : [];
  if (choice.in_return.length) rows.push(element("h3", {}, "In return"), ...itemRows(choice.in_return, fills[1] ?? "", fill(1)));
  return element("div", {}, element("p", { className: "accept" }, "Add: ", accept, " ", element("small", {}, choice.note)), ...rows);
}

const hasOptions = ({ items, in_return, numbers }) =>
  [items, in_return].some(some => some.length > 1 || some[0]?.most > 1) || numbers?.[0] < numbers?.[1];

// One of the choices is filled in, and any others are offered below it.
export function openPicker(choices, add, about = []) {
  const first = choices.find(hasOptions) ?? choices[0], others = choices.filter(choice => choice.text !== first.text);
  const cancel = button(() => dialog.close(), {}, "Cancel");
  const instead = others.length ? [element("h3", {}, "Or"), buttons(others, text => { dialog.close(); add(text); })] : [];
  dialog.replaceChildren(filler(first, add), ...instead, cancel, ...about);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".main").focus();
}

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
