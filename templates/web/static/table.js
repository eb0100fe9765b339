// The sheet: it is kept in this browser until it is filed, and the server says what it would do after each change.
import { byId, element } from "./dom.js";
import { makeMap } from "./map.js";
import { menus, refill } from "./pickers.js";

const form = byId("sheet"), path = form.getAttribute("action");
const { text, turn, version, roll } = form.elements, { filed, isIn, isOpen, isPosted, isPartlyFiled, report } = form.dataset;
const showOnMap = makeMap(add);
let busy = false, again = false, timer, begunOn = { turn: turn.value, version: version.value };

const lines = () => text.value.split("\n").filter(line => line.trim());
const isAsSent = () => isPartlyFiled && text.value === text.defaultValue;
const isChanged = () => lines().join("\n") !== filed && !isAsSent();

async function ask(what) {
  const request = { method: "POST", headers: { Accept: "application/json" }, body: new URLSearchParams(new FormData(form)) };
  const answer = await fetch(`${path}/${what}`, request).catch(() => null);
  const data = await answer?.json().catch(() => null) ?? { error: "The server cannot be reached. Your changes are kept." };
  return { ...data, status: answer?.status };
}

function show(id, { html, error }) {
  if (error) byId(id).replaceChildren(element("p", { className: "notice bad" }, error));
  else byId(id).innerHTML = html;
}

function keep() {
  byId("added").textContent = "";
  if (isChanged()) localStorage.setItem(path, JSON.stringify({ text: text.value, ...begunOn }));
  else localStorage.removeItem(path);
  const state = isChanged() ? "Changes not filed" : isAsSent() ? "Filed, except the marked lines" : isIn ? "Filed" : "Not filed yet";
  Object.assign(byId("state"), { textContent: state, className: state === "Filed" ? "good" : "bad" });
  byId("revert").hidden = !isChanged();
}

function change(value) {
  text.value = value;
  keep();
  refresh();
}

function add(order) {
  const all = lines(), later = all.findIndex(line => /^\s*for turn\b/i.test(line));
  all.splice(later < 0 ? all.length : later, 0, order);
  change(all.join("\n"));
  byId("added").textContent = `Added: ${order}`;
}

function offerEdits() {
  for (const edit of byId("receipt").querySelectorAll("[data-line]")) {
    const place = () => lines().findLastIndex(line => line.trim().toLowerCase() === edit.dataset.line.toLowerCase());
    edit.hidden = place() < 0;
    edit.onclick = () => change(lines().map((line, at) => at === place() ? edit.dataset.becomes : line).filter(Boolean).join("\n"));
  }
}

const hasMovedOn = now => now.status === 409 || (!now.error && `${now.turn} ${now.version}` !== `${turn.value} ${version.value}`);

// One request at a time, and always one after the last change.
async function refresh() {
  if (busy) return void (again = true);
  [busy, again, form.ariaBusy] = [true, false, "true"];
  const outlook = await ask("outlook");
  if (hasMovedOn(outlook)) byId("news").hidden = false;
  show("receipt", { html: outlook.receipt, error: outlook.error });
  if (!outlook.error) {
    offerEdits();
    showOnMap(outlook);
    const suggested = outlook.choices.filter(one => one.suggested).map(one => ({ ...one, group: "Suggested", subject: "" }));
    refill(byId("pickers"), [element("h2", {}, "Give an order"), ...menus([...suggested, ...outlook.choices], add)]);
    if (!again) show("odds", outlook.arrows ? await ask("odds") : { html: "" });
  }
  [busy, form.ariaBusy] = [false, "false"];
  if (again) refresh();
}

async function playTrial() {
  show("trial", { html: "<p>Playing…</p>" });
  show("trial", await ask("trial"));
  byId("trial").querySelectorAll("svg").forEach(makeZoomable);
  byId("reroll").hidden = false;
  byId("trial").focus({ preventScroll: true });
  byId("trial").scrollIntoView();
}

function restoreDraft() {
  if (byId("just-filed")) {
    localStorage.removeItem(path);
    history.replaceState(null, "", path);
  }
  const draft = JSON.parse(localStorage.getItem(path));
  if (isPosted) return history.replaceState(null, "", path);  // so that a reload does not file again
  if (!draft || draft.text === filed) return;
  text.value = draft.text;
  byId("writing").hidden = false;
  if (!isOpen) return;
  begunOn = { turn: draft.turn, version: draft.version };  // so that its warning outlasts a reload
  if (draft.turn !== turn.value) byId("late").hidden = false;
  else if (draft.version !== version.value) byId("overtaken").hidden = false;
}

// The turn may run while the page is open. With nothing unfiled, its report is simply shown.
async function watch() {
  const now = document.hidden ? null : await ask("basis");
  if (!now || now.error) return;
  if (now.report > +report && !isChanged() && !byId("picker").open) location.assign(`${path}/reports`);
  else if (hasMovedOn(now)) byId("news").hidden = false;
}

restoreDraft();
if (isOpen) {
  byId("check").hidden = true;
  byId("revert").onclick = () => { begunOn = { turn: turn.value, version: version.value }; change(filed); };
  byId("reroll")?.addEventListener("click", () => { roll.stepUp(); playTrial(); });
  text.oninput = () => { keep(); clearTimeout(timer); timer = setTimeout(refresh, 300); };
  form.onsubmit = async event => {
    if (event.submitter.value === "file") return;
    event.preventDefault();
    event.submitter.value === "trial" ? playTrial() : show("answer", await ask("answer"));
  };
  change(text.value);
}
// An early turn runs within moments of the last sheet, so that is when to look most often.
(function watchAfter(seconds) { setTimeout(() => watch().then(() => watchAfter(Math.min(30, seconds * 1.5))), seconds * 1000); })(1);
document.onvisibilitychange = watch;
