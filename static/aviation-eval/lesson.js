// The lesson editor: saving as you type, the highlighted clauses, and the keyboard.

import { Draft } from "./draft.js";
import { inTurn, onStep, send, showProblem } from "./requests.js";

const editor = document.getElementById("editor");
const review = document.getElementById("review");
const find = document.getElementById("find");
const url = editor.dataset.url;
const all = (selector, root = review) => [...root.querySelectorAll(selector)];

const comment = new Draft(editor.querySelector("[data-field=text]"), editor, refresh);
const note = new Draft(editor.querySelector("[data-field=note]"), editor, refresh);
const unsavedDetails = new Map();
let pollTimer;

function redraw(html) {
  const clause = all(".clause").indexOf(document.activeElement.closest(".clause"));
  htmx.swap(review, html, { swapStyle: "none", settleDelay: 0 });
  if (document.activeElement === document.body) all(".clause")[clause]?.querySelector(".toggle").focus();
  decorate();
}

async function refresh() {
  const reply = await send(`${url}panel/`);
  if (reply.status === 200) redraw(reply.text);
  else pollTimer = setTimeout(() => inTurn(refresh), 2000);
}

async function post(path, values) {
  const reply = await send(url + path, values);
  showProblem(reply.status === 200 ? null : reply);
  if (reply.status === 200) redraw(reply.text);
  else if (reply.status === 409) await refresh();
  return reply.status === 200;
}

async function poll(wait) {
  const reply = await send(`${url}progress/`);
  if (reply.status === 204) return inTurn(refresh);
  const line = review.querySelector("[data-poll]");
  if (line && reply.status === 200 && line.textContent !== reply.text) line.textContent = reply.text;
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, wait, Math.min(wait * 1.3, 1500));
}

function decorate() {
  clearTimeout(pollTimer);
  if (review.querySelector("[data-poll]")) pollTimer = setTimeout(poll, 30, 50);
  all(".toggle").slice(0, 9).forEach((toggle, index) => (toggle.dataset.digit = index + 1));
  highlight();
}

// The server counts code points and JavaScript counts UTF-16 units, so text is spread first.
function highlight() {
  const shown = Number(review.querySelector("[data-shown-revision]").dataset.shownRevision);
  const typed = [...comment.box.value];
  const saved = shown === comment.revision ? [...comment.saved] : [];
  let unchanged = 0;
  while (unchanged < saved.length && saved[unchanged] === typed[unchanged]) unchanged++;
  const nodes = [];
  let position = 0;
  for (const clause of all(".clause[data-end]:has(.observation:not(.rejected))")) {
    const [start, end] = [Math.max(clause.dataset.start, position), Number(clause.dataset.end)];
    if (end > unchanged || end <= start) continue;
    const mark = Object.assign(document.createElement("mark"), { textContent: typed.slice(start, end).join("") });
    mark.className = clause.querySelector(".observation:not(.rejected) .sign").className.replace("sign", "");
    mark.classList.toggle("current", clause.matches(":hover, :focus-within"));
    nodes.push(typed.slice(position, start).join(""), mark);
    position = end;
  }
  comment.root.querySelector(".highlights").replaceChildren(...nodes, `${typed.slice(position).join("")}\n`);
}

function selection() {
  const { value, selectionStart, selectionEnd } = comment.box;
  const raw = value.slice(selectionStart, selectionEnd);
  const words = raw.trim();
  const start = [...value.slice(0, selectionStart + raw.indexOf(words))].length;
  return { words, range: words ? { start, end: start + [...words].length } : {} };
}

function showSelection() {
  const { words } = selection();
  Object.assign(document.getElementById("selected"), { textContent: words, hidden: !words });
}

function addBehaviour(button) {
  const values = { behaviour: button.dataset.add, sign: button.value, ...selection().range };
  inTurn(async () => {
    await comment.save();
    if (values.end && !comment.isSaved) return comment.box.focus();
    if (!(await post("add/", { ...values, revision: comment.revision }))) return;
    find.value = "";
    document.getElementById("matches").replaceChildren();
    comment.box.selectionStart = comment.box.selectionEnd;
    showSelection();
  });
}

async function saveDetails() {
  const sent = [...unsavedDetails];
  if (sent.length && !(await post("details/", sent))) return false;
  for (const [name, value] of sent) if (unsavedDetails.get(name) === value) unsavedDetails.delete(name);
  return true;
}

async function sign() {
  for (const draft of [comment, note]) {
    await draft.save();
    if (!draft.isSaved) return draft.box.focus();
  }
  if (!(await saveDetails())) return;
  const reply = await send(`${url}sign/`, { digest: review.querySelector("[data-digest]").dataset.digest });
  if (reply.status === 200) location.reload();
  else showProblem(reply);
}

function pressKey(event) {
  const typing = event.target.matches("textarea, input, select");
  if (event.isComposing || event.altKey) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target === document.body)) {
    event.preventDefault();
    return document.getElementById("confirm-confident")?.click();
  }
  if (event.key === "Escape" && typing) return (review.querySelector(".toggle") ?? find).focus();
  if (typing || event.ctrlKey || event.metaKey) return;

  const toggles = all(".toggle");
  const row = event.target.closest(".observation") ?? review.querySelector(".observation.suggested");
  const clause = event.target.closest(".clause") ?? row?.closest(".clause");
  const runnerUp = (index) => clause?.querySelectorAll(".runners-up button")[index]?.click();
  const move = (step) => toggles[toggles.indexOf(row?.querySelector(".toggle")) + step]?.focus();
  const actions = {
    ...Object.fromEntries(toggles.slice(0, 9).map((toggle, index) => [index + 1, () => (toggle.focus(), toggle.click())])),
    ...(review.contains(event.target) && { arrowdown: () => move(1), arrowup: () => move(-1) }),
    a: () => runnerUp(0),
    s: () => runnerUp(1),
    d: () => runnerUp(2),
    f: () => row?.querySelector("[data-flip]").click(),
    x: () => row?.querySelector("[data-reject], .toggle[aria-pressed=true]")?.click(),
    u: () => document.getElementById("undo")?.click(),
    "/": () => find.focus(),
  };
  const action = actions[event.key.toLowerCase()];
  if (action) {
    event.preventDefault();
    action();
  }
}

onStep(editor, (path, values) => inTurn(() => post(path, values)));
editor.addEventListener("click", (event) => {
  const button = event.target.closest("[data-add]");
  if (button && event.detail < 2) addBehaviour(button);
});
document.getElementById("details").addEventListener("change", ({ target }) => {
  unsavedDetails.set(target.name, target.value);
  inTurn(saveDetails);
});
addEventListener("online", () => inTurn(saveDetails));
document.getElementById("sign").addEventListener("click", () => inTurn(sign));
document.addEventListener("keydown", pressKey);
document.addEventListener("selectionchange", showSelection);
comment.box.addEventListener("select", showSelection);
comment.box.addEventListener("input", highlight);
for (const type of ["focusin", "focusout", "mouseover", "mouseleave"]) review.addEventListener(type, highlight);
decorate();
