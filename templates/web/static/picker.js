// The dialog that fills in an order's blank. It keeps the totals, and shows what the server says of the order.
import { all, copyOf, dialog, input, one } from "./dom.js";
import { ask, pieceOf } from "./server.js";
import * as sheet from "./sheet.js";
import { tellChange } from "./undo.js";

/**
 * @typedef {import("./choices.js").Choice} Choice
 * @typedef {import("./choices.js").Item} Item
 * @typedef {Map<Item, number>} Picked in the order of picking, which is a list's order
 */

const SETTLING = 150;
let asked = 0;

/** @param {string} order */
export function give(order) {
  const before = sheet.text();
  sheet.add(order);
  tellChange("added", order, before);
}

/**
 * @param {string} name
 * @param {[number, number]} range
 * @param {number} start
 * @param {(count: number) => void} changed
 */
function stepper(name, [least, most], start, changed) {
  const row = copyOf(name ? "stepper" : "number", { name, most });
  const field = Object.assign(input("input", row), { min: least, max: most, value: start });
  const allowed = (/** @type {number} */ count) => Math.max(least, Math.min(most, Math.trunc(count) || 0));
  /** @param {number} step */
  function move(step) {
    field.valueAsNumber = allowed((field.valueAsNumber || 0) + step);
    changed(field.valueAsNumber);
  }
  field.oninput = () => changed(allowed(field.valueAsNumber));
  field.onchange = () => move(0);
  for (const button of all("[data-step]", row)) button.onclick = () => move(Number(button.dataset.step));
  return row;
}

/**
 * Makes the name in a row open its entry in the rulebook, if it has one.
 * @param {HTMLElement} row
 * @param {string} name
 */
function linked(row, name) {
  const href = new Map(Object.entries(JSON.parse(one("#term-links").textContent ?? "{}"))).get(name);
  if (href) one("[data-slot=name]", row).replaceChildren(Object.assign(copyOf("term"), { href, textContent: name }));
  return row;
}

/**
 * @param {Item} item
 * @param {Picked} picked
 * @param {() => void} changed
 */
function itemRow(item, picked, changed) {
  /** @param {number} count */
  function pick(count) {
    if (count === (picked.get(item) ?? 0)) return;
    if (count) picked.set(item, count);
    else picked.delete(item);
    changed();
  }
  if (item.counted) return linked(stepper(item.name, [0, item.most], item.picked, pick), item.name);
  const row = copyOf("tick", { name: item.name });
  const tick = Object.assign(input("input", row), { checked: item.picked > 0 });
  tick.onchange = () => pick(Number(tick.checked));
  return row;
}

/**
 * @param {import("./choices.js").Meter} meter
 * @param {Picked} picked
 * @param {number} number
 */
function meterRow({ name, has, items, each, totals }, picked, number) {
  const ofItems = [...picked].reduce((sum, [item, count]) => sum + (items[item.name] ?? 0) * count, 0);
  const total = ofItems + (totals[number - 1] ?? each * number);
  if (has === null) return copyOf("total", { name, total });
  return copyOf(total > has ? "over" : "within", { name, total, has, left: Math.abs(has - total) });
}

/** @param {Item[]} items @returns {Picked} */
const pickedIn = (items) => new Map(items.filter((item) => item.picked).map((item) => [item, item.picked]));

/** @param {Picked} picked */
const spelt = (picked) => [...picked].map(([item, count]) => (item.counted ? `${count} ${item.name}` : item.name));

/**
 * The button is the page's main one only once the server has nothing against the order.
 * @param {string} order nothing, while it has a blank
 */
async function judge(order) {
  const [accept, verdict, odds] = [one("#accept"), one("#verdict"), one("#picker-odds")];
  asked += 1;
  const mine = asked;
  accept.className = "";
  verdict.ariaBusy = String(Boolean(order));
  odds.replaceChildren();
  if (!order) return verdict.replaceChildren();
  await new Promise((settled) => setTimeout(settled, SETTLING));
  if (mine !== asked) return;
  const body = new URLSearchParams({ ...sheet.withOrder(order), only: order });
  const answer = await ask(`${sheet.path}/preview`, body);
  if (mine !== asked) return;
  verdict.replaceChildren(...(answer ? pieceOf(answer) : []));
  verdict.ariaBusy = "false";
  accept.className = verdict.querySelector("[data-button]")?.getAttribute("data-button") ?? "";
  const chances = await ask(`${sheet.path}/odds`, body);
  if (mine === asked && chances?.ok) odds.replaceChildren(...pieceOf(chances));
}

/**
 * @param {Choice} choice
 * @param {Node[]} more stands below it
 * @param {() => void} given is called once the order is on the sheet
 */
export function openPicker(choice, more = [], given = () => {}) {
  const picker = dialog("#picker");
  const sides = [pickedIn(choice.items), pickedIn(choice.in_return)];
  const [own = new Map(), theirs = new Map()] = sides;
  let number = choice.number ?? choice.numbers?.[0] ?? 0;

  /** @param {string} order @param {boolean} isWhole */
  function show(order, isWhole) {
    one("#picked").textContent = order;
    one("#meters").replaceChildren(...choice.meters.map((meter) => meterRow(meter, own, number)));
    one("#accept").toggleAttribute("disabled", !isWhole);
    one("#accept").onclick = () => {
      picker.close();
      give(order);
      given();
    };
    judge(isWhole ? order : "");
  }

  function changed() {
    const fills = choice.numbers ? [String(number)] : sides.map((picked) => spelt(picked).join(", "));
    const [head = "", ...tails] = choice.blank.split("{}");
    const isWhole = tails.every((_, at) => fills[at]);
    show(head + tails.map((tail, at) => (fills[at] || "…") + tail).join(""), isWhole);
  }

  /** @param {number} count */
  function setNumber(count) {
    if (count === number) return;
    number = count;
    changed();
  }

  const rows = choice.numbers ? [stepper("", choice.numbers, number, setNumber)] : [];
  rows.push(...choice.items.map((item) => itemRow(item, own, changed)));
  if (choice.in_return.length) rows.push(copyOf("in-return"));
  rows.push(...choice.in_return.map((item) => itemRow(item, theirs, changed)));
  one("#picker-note").textContent = choice.note;
  one("#rows").replaceChildren(...rows);
  one("#picker-more").replaceChildren(...more);
  one("#verdict").replaceChildren();
  show(choice.text, true);
  if (!picker.open) picker.showModal();
  one("#accept").focus();
}
