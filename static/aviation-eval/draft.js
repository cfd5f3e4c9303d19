// A text box that saves itself. What is typed stays on this device until the server has it.

import { inTurn, isRefusal, send } from "./requests.js";

const PAUSE = 350;
const LONGEST_WAIT = 2000;
const RETRY = 3000;

export class Draft {
  constructor(root, editor, onSaved) {
    Object.assign(this, { root, onSaved, words: editor.dataset });
    this.box = root.querySelector("textarea");
    this.url = `${editor.dataset.url}${root.dataset.field}/`;
    this.key = `draft/${editor.dataset.key}/${root.dataset.field}`;
    this.revision = Number(root.dataset.revision);
    this.saved = this.box.defaultValue;
    this.restore();
    this.box.addEventListener("input", () => this.typed());
    addEventListener("online", () => this.flush());
    root.addEventListener("click", ({ target }) => target.dataset.keep && this.settle(target.dataset.keep));
  }

  get isSaved() {
    return this.box.value === this.saved;
  }

  restore() {
    const kept = JSON.parse(localStorage.getItem(this.key));
    // On a slow network people start typing before this script arrives.
    const early = this.isSaved ? "" : `\n${this.box.value}`;
    if (kept && kept.text !== this.saved) {
      Object.assign(this, { revision: kept.revision, sent: kept.sent });
      this.box.value = kept.text + early;
    }
    this.keep();
    if (!this.isSaved) this.flush();
  }

  keep() {
    if (this.isSaved) return localStorage.removeItem(this.key);
    localStorage.setItem(this.key, JSON.stringify({ text: this.box.value, revision: this.revision, sent: this.sent }));
  }

  typed() {
    this.keep();
    this.show(this.words.saving);
    // Dictation never pauses, and still has to be saved.
    this.since ??= Date.now();
    this.later(Date.now() - this.since > LONGEST_WAIT ? 0 : PAUSE);
  }

  later(wait) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), wait);
  }

  flush() {
    return inTurn(() => this.save());
  }

  async save() {
    this.since = null;
    if (this.theirs) return;
    if (this.isSaved && this.sent === undefined) return this.show(this.saved && this.words.saved);
    const text = this.box.value;
    const unanswered = this.sent ?? [];
    this.sent = [...new Set([...unanswered.slice(0, 3), text])];
    this.keep();
    const reply = await send(this.url, { text, revision: this.revision });
    if (!reply.headers.get("Content-Type")?.includes("json")) {
      if (isRefusal(reply)) this.sent = unanswered.length ? unanswered : undefined;
      if (!isRefusal(reply) || reply.status === 401) this.later(RETRY);
      return this.show(this.words.kept, isRefusal(reply) ? reply.text : "");
    }
    const stored = JSON.parse(reply.text);
    // The "other" version may be an earlier save of ours whose answer never arrived.
    if (stored.problem && !unanswered.includes(stored.text)) return this.disagree(stored);
    Object.assign(this, { saved: stored.text, revision: stored.revision, sent: undefined });
    this.keep();
    if (stored.problem) return this.save();
    this.show(this.isSaved ? this.words.saved : this.words.saving);
    await this.onSaved();
  }

  disagree(stored) {
    this.theirs = stored;
    this.show("");
    this.root.querySelector("[data-reason]").textContent = stored.problem;
    this.root.querySelector("[data-theirs]").textContent = stored.text;
    this.root.querySelector("[data-conflict]").hidden = false;
  }

  settle(choice) {
    const { text, revision } = this.theirs;
    this.box.value = { mine: this.box.value, theirs: text, both: `${text}\n${this.box.value}` }[choice];
    Object.assign(this, { saved: text, revision, theirs: null, sent: [] });
    this.root.querySelector("[data-conflict]").hidden = true;
    this.box.dispatchEvent(new Event("input"));
  }

  show(state, refusal = "") {
    this.root.querySelector("[data-state]").textContent = state;
    Object.assign(this.root.querySelector("[data-refusal]"), { textContent: refusal, hidden: !refusal });
  }
}

// Text kept from before a signature is shown, and never saved by itself.
export function showUnsent(box) {
  const current = `draft/${document.getElementById("editor")?.dataset.key}/`;
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(box.dataset.unsent) && !key.startsWith(current));
  box.hidden = !keys.length;
  box.querySelector("blockquote").textContent = keys.map((key) => JSON.parse(localStorage[key]).text).join("\n\n");
  box.querySelector("button").addEventListener("click", () => {
    for (const key of keys) localStorage.removeItem(key);
    box.hidden = true;
  });
}
