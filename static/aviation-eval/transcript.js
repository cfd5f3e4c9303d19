// Correcting keywords. Each word carries the server's own offsets, so nothing is counted here.

import { inTurn, onStep, send, showProblem } from "./requests.js";

const conversation = document.getElementById("conversation");
const buttons = [...document.querySelectorAll("#marker [data-label]")];
const { url, page } = conversation.dataset;
const wordsOf = (line) => [...line.querySelectorAll("[data-start]")];
let chosen = null; // { line, anchor, head, open }, as indexes into the line's words

function choose(selection) {
  chosen = selection;
  for (const word of conversation.querySelectorAll(".chosen")) word.classList.remove("chosen");
  for (const word of chosenWords()) word.classList.add("chosen");
  for (const button of buttons) button.disabled = !chosen;
}

function chosenWords() {
  if (!chosen) return [];
  const { line, anchor, head } = chosen;
  return wordsOf(line).slice(Math.min(anchor, head), Math.max(anchor, head) + 1);
}

// A word inside a keyword stands for the whole keyword, which makes retyping one tap.
function around(line, index) {
  const words = wordsOf(line);
  const keyword = words[index].closest(".keyword");
  const inside = keyword ? wordsOf(keyword) : [words[index]];
  return { line, anchor: words.indexOf(inside[0]), head: words.indexOf(inside.at(-1)) };
}

async function request(path, values) {
  const reply = await send(`${url}${path}?page=${page}`, values);
  if (values) showProblem(reply.status === 200 ? null : reply);
  if (reply.status === 200) {
    htmx.swap(conversation, reply.text, { swapStyle: "innerHTML", settleDelay: 0 });
    choose(null);
  }
  waitForTags();
}

function waitForTags() {
  if (conversation.querySelector("[data-poll]")) setTimeout(() => inTurn(() => request("")), 500);
}

function mark(label) {
  const words = chosenWords();
  if (!words.length) return;
  const { line, anchor, head } = chosen;
  const values = { start: words[0].dataset.start, end: words.at(-1).dataset.end, label };
  inTurn(async () => {
    const { revision } = conversation.querySelector("[data-revision]").dataset;
    await request(`lines/${line.parentElement.dataset.position}/mark/`, { ...values, revision });
    const redrawn = document.getElementById(line.id);
    redrawn.focus();
    choose({ line: redrawn, anchor, head });
  });
}

function pointerUp(event) {
  const line = event.target.closest(".said");
  if (!line) return;
  const words = wordsOf(line);
  const dragged = getSelection();
  if (!dragged.isCollapsed && !event.shiftKey) {
    const range = dragged.getRangeAt(0);
    const touches = ({ firstChild: text }) => range.comparePoint(text, 1) <= 0 && range.comparePoint(text, text.length - 1) >= 0;
    const touched = words.filter(touches);
    dragged.removeAllRanges();
    if (touched.length) return choose({ line, anchor: words.indexOf(touched[0]), head: words.indexOf(touched.at(-1)) });
  }
  const index = words.indexOf(event.target);
  if (index < 0) return choose(null);
  dragged.removeAllRanges();
  if (chosen?.line === line && (chosen.first >= 0 || event.shiftKey)) {
    choose({ line, anchor: chosen.first ?? chosen.anchor, head: index });
  } else {
    choose({ ...around(line, index), first: index });
  }
}

function pressKey(event) {
  const line = event.target.closest(".said") ?? (event.target.closest("#marker") && chosen?.line);
  if (!line || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) {
    const here = chosen?.line === line;
    const head = here ? Math.min(Math.max(chosen.head + step, 0), wordsOf(line).length - 1) : 0;
    choose({ line, anchor: here && event.shiftKey ? chosen.anchor : head, head });
  } else if (chosen?.line !== line) return;
  else if (event.key === " " && event.target === line) choose(around(line, chosen.head));
  else if (/^[1-4]$/.test(event.key)) mark(buttons[event.key - 1].dataset.label);
  else if (["Delete", "Backspace"].includes(event.key)) mark("");
  else if (event.key === "Escape") choose(null);
  else return;
  event.preventDefault();
}

if (buttons.length) {
  conversation.addEventListener("click", pointerUp);
  document.addEventListener("keydown", pressKey);
  for (const button of buttons) button.addEventListener("click", () => mark(button.dataset.label));
}
onStep(conversation, (path, values) => inTurn(() => request(path, values)));
waitForTags();
