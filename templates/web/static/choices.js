// A ruleset's `choices`, as in engine/choices.py. Nothing in these scripts knows any game.
import { one } from "./dom.js";

/**
 * @typedef {{ name: string, most: number, counted: boolean, picked: number }} Item
 * @typedef {{ name: string, has: number | null, items: Record<string, number>, each: number, totals: number[] }} Meter
 * @typedef {object} Choice
 * @property {string} group
 * @property {string} subject
 * @property {string} text
 * @property {string} note
 * @property {boolean} suggested
 * @property {string} at
 * @property {string} to
 * @property {string} blank
 * @property {Item[]} items
 * @property {Item[]} in_return
 * @property {[number, number] | null} numbers
 * @property {number | null} number
 * @property {Meter[]} meters
 */

/** @returns {Choice[]} those that make sense beside the sheet as it was last listed */
export const choices = () => JSON.parse(one("#choices").textContent ?? "[]");

/** @param {Choice} choice */
export function hasOptions({ items, in_return, numbers }) {
  const canVary = (/** @type {Item[]} */ some) => some.length > 1 || some.some((item) => item.most > 1);
  return canVary(items) || canVary(in_return) || (numbers !== null && numbers[0] < numbers[1]);
}
