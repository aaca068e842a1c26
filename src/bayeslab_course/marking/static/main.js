// What each key and button does.

import { Marks, readNumber, scoreOf } from "./marks.js";
import { FileStore, ServerStore } from "./stores.js";
import {
  button,
  byId,
  drawComments,
  drawFigures,
  drawNotices,
  drawOverrides,
  drawQuestion,
  drawRubric,
  drawTabs,
  fill,
  isDone,
  shown,
} from "./view.js";

const READ_AHEAD = [1, 2, 3, -1];
const CONTROL_IN_FOCUS = ":is(header, main, #banner) :is(button, summary, a):focus-visible";

const data = JSON.parse(byId("data").textContent);
const token = new URLSearchParams(location.search).get("token");
const store = data.share ? new FileStore(data) : new ServerStore(token);
const marks = new Marks(store, draw);
const queues = data.questions.map((question) => {
  const entries = question.slots.map((id) => Object.assign(data.slots[id], { question }));
  return { title: question.title, question, entries };
});
for (const each of data.flagged) each.grades = each.slots.map((id) => data.slots[id]);
if (data.flagged.length) queues.push({ title: "Flagged code", entries: data.flagged });

let queue;
let at = 0;
let visible; // the entry whose work is on the screen; no other can be marked
let lastMarked;
let editing;
let naming = false;

const entry = () => queue.entries[at];
const slots = () => (entry() ? (entry().grades ?? [entry()]) : []);
const step = (...changes) => marks.step([queue, at], ...changes);
const items = () => queue.question.rubric.filter((item) => item.text);
const firstOpen = (each) => each.entries.findIndex((one) => !isDone(each, one));

function go(nextQueue, index = Math.max(firstOpen(nextQueue), 0)) {
  if (nextQueue !== queue) {
    drawQuestion(nextQueue.question);
    lastMarked = undefined;
    store
      .figures()
      .then(
        (all) => queue === nextQueue && drawFigures(all[queue.question?.figures] ?? []),
        console.error,
      );
  } else if (queue.question && entry() && isDone(queue, entry())) lastMarked = entry();
  [queue, at] = [nextQueue, Math.min(Math.max(index, 0), nextQueue.entries.length)];
  for (const field of document.querySelectorAll("[aria-invalid]")) refuse(field, "");
  drawOverrides(entry()?.grades ?? [], bindScore, bindComment);
  showWork();
  draw();
}

async function showWork() {
  const wanted = entry();
  visible = undefined;
  byId("name").textContent = "";
  byId("work").replaceChildren();
  if (!wanted) return;
  try {
    const html = await store.work(wanted.id);
    if (wanted !== entry()) return;
    byId("work").innerHTML = html;
    byId("work").parentElement.scrollTop = 0;
    visible = wanted;
    const name = naming ? await store.name(wanted.id) : "";
    if (wanted === entry()) byId("name").textContent = name;
    const near = READ_AHEAD.map((offset) => queue.entries[at + offset]).filter(Boolean);
    Promise.allSettled(near.map((each) => store.work(each.id)));
  } catch (error) {
    if (wanted !== entry() || visible) return;
    byId("work").replaceChildren(
      `This work could not be loaded (${error.message}). `,
      button("Try again", showWork),
    );
  }
}

function draw() {
  const { question, entries } = queue;
  const slot = question && entry();
  const left = entries.filter((each) => !isDone(queue, each)).length;
  drawTabs(queues, queue, go);
  document.body.classList.toggle("ended", !entry());
  byId("place").textContent = entry() ? `${at + 1} of ${entries.length}` : "";
  byId("by").textContent = slot?.by && isDone(queue, slot) ? `Marked by ${slot.by}` : "";
  byId("left").textContent = left ? `${left} still to mark in this queue.` : "This queue is done.";
  byId("blank").textContent = question?.blank
    ? `Blank answers, which have 0: ${question.blank}.`
    : "";
  drawNotices(slots(), question?.rubric ?? [], {
    keep,
    settle: (...given) => step(marks.settle(...given)),
  });
  if (question) {
    drawRubric(question, slot, toggle, editItem);
    drawComments(entries, useComment);
    for (const name of ["score", "extra", "comment"]) fill(byId(name), slot?.mark[name]);
  }
  for (const field of byId("overrides").querySelectorAll("[data-slot]")) {
    fill(
      field,
      data.slots[field.dataset.slot].mark[field.tagName === "INPUT" ? "score" : "comment"],
    );
  }
  byId("reviewed").textContent = entry()?.flagged ? "" : "You have looked at this one.";
  drawStatus();
}

function troubles() {
  const inQueue = (each) =>
    each.entries.flatMap((one, index) =>
      [one, ...(one.grades ?? [])].some((s) => s.trouble) ? [[each, index]] : [],
    );
  return queues.flatMap(inQueue);
}

function drawStatus() {
  const failed = troubles();
  const rubric = queue.question?.trouble;
  let parts = [];
  if (marks.failure) {
    parts = [
      `Not saved: ${marks.failure}. Your changes are kept on this page, and are tried again.`,
    ];
  } else if (failed.length) {
    parts = [`Marks not saved: ${failed.length}. `, button("Show", () => go(...failed[0]))];
  } else if (rubric) parts = [`The rubric item was not changed: ${rubric.error}.`];
  byId("banner").replaceChildren(...parts);
  const kept = store.unsaved ? "Kept in this browser; not yet in a file" : "Saved";
  byId("status").textContent = parts.length ? "Not saved" : marks.pending.length ? "Saving…" : kept;
}

function give(fields, thenNext = false) {
  if (!queue.question || !visible) return;
  step(marks.mark(visible, { score: null, again: false, ...fields }));
  if (thenNext) go(queue, at + 1);
}

function toggle({ key }) {
  // A mark for other work is no place to start from.
  const held = (!entry()?.mark.again && entry()?.mark.items) || [];
  give({ items: held.includes(key) ? held.filter((each) => each !== key) : [...held, key] });
}

function fullMarks() {
  const earning = items().filter((item) => item.points > 0 && item.from_scheme);
  const mark = { items: earning.map((item) => item.key), score: null };
  const { points, rubric } = queue.question;
  give({ ...mark, score: scoreOf({ mark, points }, rubric) === points ? null : points }, true);
}

function keep() {
  if (!visible) return;
  const again = slots().filter((slot) => slot.mark.again);
  const scoreNow = (slot) => scoreOf(slot, queue.question?.rubric ?? []);
  if (again.some((slot) => scoreNow(slot) > slot.points)) {
    byId("refusal").textContent =
      "That mark is more than the points there are now. Give a new one.";
    return;
  }
  const same = (slot) =>
    scoreOf({ ...slot, stale: "" }, queue.question?.rubric ?? []) === scoreNow(slot);
  const changes = again.map((slot) =>
    marks.mark(slot, { again: false, ...(same(slot) ? {} : { score: scoreNow(slot) }) }),
  );
  if (!queue.question) changes.push(marks.flag(visible, false));
  if (changes.length) step(...changes);
  go(queue, at + 1);
}

function nextOpen() {
  const later = queue.entries.findIndex((each, index) => index > at && !isDone(queue, each));
  const other = [queue, ...queues].find((each) => firstOpen(each) >= 0);
  if (later >= 0) go(queue, later);
  else if (other) go(other);
}

function refuse(field, why) {
  field.ariaInvalid = why ? "true" : null;
  byId("refusal").textContent = why;
}

function bindScore(field, slotOf, name) {
  field.onchange = () => {
    const [slot, value] = [slotOf(), readNumber(field.value)];
    if (!slot) return;
    const most = name === "extra" ? Math.max(slot.points, 1) : slot.points;
    if (value !== null && !(value >= 0 && value <= most)) {
      refuse(field, `“${field.value}” is not a number from 0 to ${shown(most)}. It was not saved.`);
      return;
    }
    refuse(field, "");
    step(
      marks.mark(
        slot,
        name === "score" ? { score: value, again: false } : { extra: value || null },
      ),
    );
  };
}

function bindComment(field, slotOf) {
  field.onchange = () =>
    slotOf() && step(marks.mark(slotOf(), { comment: field.value.toWellFormed().trim() }));
}

function useComment(comment) {
  byId("comment").value = comment;
  document.activeElement.blur();
  if (visible && visible.mark.comment !== comment) step(marks.mark(visible, { comment }));
}

function editItem(item) {
  editing = item;
  document.activeElement.blur(); // or the dialog would give the focus back to a button
  byId("item-text").value = item?.text ?? "";
  byId("item-points").value = item?.points ?? "";
  byId("item-refusal").textContent = "";
  byId("withdraw").hidden = !item;
  byId("item-dialog").showModal();
  byId(item ? "item-points" : "item-text").select();
}

function saveItem(event) {
  const { question } = queue;
  const points = readNumber(byId("item-points").value);
  const text =
    event.submitter === byId("withdraw") ? "" : byId("item-text").value.toWellFormed().trim();
  if (points === null || !(Math.abs(points) <= question.points)) {
    event.preventDefault();
    byId("item-refusal").textContent =
      `Give a number from -${question.points} to ${question.points}.`;
    return;
  }
  const random = [...crypto.getRandomValues(new Uint8Array(6))];
  const key = editing?.key ?? random.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  step(marks.item(question, key, text, points));
}

const forQuestions = {
  full: fullMarks,
  none: () => give({ items: [] }, true),
  same: () =>
    lastMarked &&
    give(
      {
        items: lastMarked.mark.items,
        score: lastMarked.mark.score,
        comment: lastMarked.mark.comment,
      },
      true,
    ),
  clear: () => give({ items: null, extra: null }),
  add: () => editItem(),
  comment: () => byId("comment").focus(),
};
const actions = {
  keep,
  open: nextOpen,
  next: () => (entry() ? go(queue, at + 1) : nextOpen()),
  previous: () => go(queue, at - 1),
  queue: () => go(queues[(queues.indexOf(queue) + 1) % queues.length]),
  score: () =>
    (queue.question ? byId("score") : byId("overrides").querySelector("input"))?.select(),
  undo: () => {
    const place = marks.undo();
    if (place) go(...place);
  },
  names: () => {
    naming = !naming && !data.share;
    showWork();
  },
  save: () => {
    store.download?.(marks.unsent());
    drawStatus();
  },
  help: () => byId("help-dialog").showModal(),
};
const KEYS = {
  f: "full",
  0: "none",
  s: "same",
  k: "keep",
  Enter: "next",
  ArrowRight: "next",
  ArrowLeft: "previous",
  n: "open",
  q: "queue",
  u: "undo",
  Backspace: "clear",
  Delete: "clear",
  a: "add",
  c: "comment",
  t: "score",
  w: "names",
  "?": "help",
};

function act(name) {
  (actions[name] ?? (queue.question && forQuestions[name]))?.();
}

function onKeyInField(event) {
  const field = event.target;
  if (event.key === "ArrowDown" && field.id === "comment" && !field.value.includes("\n")) {
    const offer = byId("earlier-comments").querySelector("button");
    if (offer) useComment(offer.textContent);
  } else if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
    event.preventDefault();
    field.blur();
    if (event.key === "Escape") refuse(field, "");
    if (field.ariaInvalid === "true") field.select();
    draw();
  }
}

function onKey(event) {
  if (document.querySelector("dialog[open]") || event.altKey || event.isComposing) return;
  if (event.target.matches("main :is(input, textarea)")) return onKeyInField(event);
  if (event.key === "Enter" && event.target.matches(CONTROL_IN_FOCUS)) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // On a French keyboard the digits need Shift, so their keys count without it.
  const digit = /^\d$/.test(key) ? key : !event.shiftKey && event.code.match(/^Digit(\d)$/)?.[1];
  const name = event.ctrlKey || event.metaKey ? { z: "undo", s: "save" }[key] : KEYS[digit || key];
  if (name) {
    event.preventDefault();
    // A key that is held down must not mark answers that nobody has read.
    if (!event.repeat || name === "next" || name === "previous") act(name);
  } else if (digit && queue.question && !event.ctrlKey && !event.metaKey && items()[digit - 1]) {
    toggle(items()[digit - 1]);
  }
}

if (queues.length) {
  bindScore(byId("score"), entry, "score");
  bindScore(byId("extra"), entry, "extra");
  bindComment(byId("comment"), entry);
  byId("comment").oninput = () => drawComments(queue.entries, useComment);
  byId("item-form").onsubmit = saveItem;
  document.onkeydown = onKey;
  document.onclick = (event) => {
    const clicked = event.target.closest("button, summary");
    if (event.detail) clicked?.blur(); // or Enter would press it again
    if (clicked?.dataset.action) act(clicked.dataset.action);
    if (event.target.matches("main img")) event.target.classList.toggle("large");
  };
  window.onbeforeunload = (event) => {
    document.activeElement.blur(); // this saves a comment that is being typed
    if (!data.share || marks.failure) {
      if (marks.pending.length || troubles().some(([each, n]) => !each.entries[n].trouble?.gone))
        event.preventDefault();
    }
  };
  go(queues.find((each) => firstOpen(each) >= 0) ?? queues[0]);
}
