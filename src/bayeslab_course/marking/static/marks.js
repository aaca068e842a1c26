// The marks as this page knows them: changing, undoing and saving. Nothing here draws.

const RETRY_MILLISECONDS = 2000;

// A number, null for an empty field, or NaN. "0,5" and "1/2" are a half.
export function readNumber(text) {
  const plain = text.normalize("NFKC").trim().replace(/[−–]/, "-").replace("⁄", "/");
  const fraction = plain.match(/^(\d)\/([1-9])$/);
  if (fraction) return fraction[1] / fraction[2];
  if (plain === "") return null;
  return /^[-+]?(\d+[.,]?\d*|[.,]\d+)$/.test(plain) ? Number(plain.replace(",", ".")) : Number.NaN;
}

export function scoreOf(slot, rubric) {
  const { items, score, again } = slot.mark;
  if (score !== null || items === null) return score;
  if (again && slot.stale) return slot.given;
  const given = rubric.filter((item) => item.text && items.includes(item.key));
  const total = given.reduce((sum, item) => sum + item.points, 0);
  return Math.min(Math.max(total, 0), slot.points);
}

export function isMarked(slot) {
  const { items, score, again } = slot.mark;
  return !again && (items !== null || score !== null || slot.auto !== null);
}

export class Marks {
  constructor(store, changed) {
    Object.assign(this, { store, changed, history: [], pending: [], failure: "" });
  }

  // The changes of one step are undone together. `place` is where the marker was.
  step(place, ...changes) {
    this.history.push({ place, undo: changes.map((change) => change()).reverse() });
    this.changed();
  }

  undo() {
    const last = this.history.pop();
    for (const change of last?.undo ?? []) change();
    return last?.place;
  }

  // These three return a change: a function that makes it, and returns its own undoing.
  mark(slot, fields) {
    return () => {
      const before = slot.mark;
      slot.mark = { ...before, ...fields };
      const change = () => ({ id: slot.id, seen: slot.version, mark: slot.mark });
      this.send({ kind: "mark", target: slot, change });
      return this.mark(slot, before);
    };
  }

  item(question, key, text, points) {
    return () => {
      const find = () => question.rubric.find((item) => item.key === key);
      if (!find()) question.rubric.push({ key, text: "", points: 0, revision: null });
      const before = { ...find() };
      Object.assign(find(), { text, points, html: text === before.text ? before.html : undefined });
      const change = () => ({ question: question.id, key, seen: find().revision, text, points });
      this.send({ kind: "item", target: question, change });
      return this.item(question, key, before.text, before.points);
    };
  }

  flag(entry, flagged) {
    return () => {
      const before = entry.flagged;
      entry.flagged = flagged;
      const change = () => ({ id: entry.id, seen: entry.version, flagged });
      this.send({ kind: "flag", target: entry, change });
      return this.flag(entry, before);
    };
  }

  // After a conflict: the marker has now seen the other mark, and keeps one of the two.
  settle(slot, keepOwn) {
    const own = slot.mark;
    Object.assign(slot, slot.trouble.theirs, { trouble: undefined });
    return this.mark(slot, keepOwn ? own : slot.mark);
  }

  unsent() {
    return this.pending.map(({ kind, change }) => [kind, stamped(change())]);
  }

  send(request) {
    if (this.pending.push(request) === 1) this.flush();
  }

  async flush() {
    while (this.pending.length) {
      const request = this.pending[0];
      try {
        const reply = await this.store.save(request.kind, stamped(request.change()));
        if (reply.status >= 500 || reply.status === 403) throw new Error(reply.error);
        this.pending.shift();
        this.failure = "";
        this.take(request, reply);
      } catch (error) {
        this.failure = error instanceof TypeError ? "the server does not answer" : error.message;
        this.changed();
        await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
      }
      this.changed();
    }
  }

  take({ kind, target }, { status, error, slot, rubric }) {
    target.trouble = status === 200 ? undefined : { error, theirs: slot, gone: status === 410 };
    if (status === 200 && slot) Object.assign(target, { version: slot.version, by: slot.by });
    const question = kind === "item" ? target : target.question;
    if (!rubric || !question) return;
    if (!this.pending.some((later) => later.target === question)) question.rubric = rubric;
    else if (status === 200 && kind === "item") {
      for (const item of question.rubric) {
        item.revision = rubric.find(({ key }) => key === item.key)?.revision ?? null;
      }
    }
  }
}

function stamped(change) {
  return "flagged" in change ? change : { ...change, time: new Date().toISOString() };
}
