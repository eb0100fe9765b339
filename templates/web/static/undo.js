// The bar says what was last done to the sheet, and offers to take it back.
import { copyOf, one } from "./dom.js";
import * as sheet from "./sheet.js";

/**
 * @param {string | null} change names a template; null says nothing
 * @param {string} order
 * @param {string} before the sheet's text
 */
export function tellChange(change, order = "", before = "") {
  const holder = one("#change");
  holder.replaceChildren();
  if (!change) return;
  const [told, after] = [copyOf(change, { order }), sheet.text()];
  const undo = copyOf("undo");
  undo.onclick = () => {
    sheet.replace(before);
    sheet.refresh();
    one("#state").focus({ preventScroll: true });
  };
  holder.append(told, undo);
  document.addEventListener("sheet-edited", () => sheet.text() !== after && told.isConnected && tellChange(null), {
    once: true,
  });
}
