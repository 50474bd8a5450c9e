// Choosing interests: topics to tap, and a box whose words the server splits into subjects.

import { ApiError, api } from "../core/api.js";
import { button, h, live, redraw } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { state } from "../core/state.js";
import { form, submitButton } from "./forms.js";

const MAX_INTEREST_LENGTH = 100; // the server's limits
const MAX_INTERESTS = 30;
const MAX_TYPED_LENGTH = 2000;

/** What the server made of each typed interest. @type {Map<string, Subject>} */
const readings = new Map();

/** Without a network the words stay as they were typed, for the server to read later. @param {string[]} texts */
async function read(texts) {
  try {
    /** @type {{subjects: Subject[], notes: string[]}} */
    const { subjects, notes } = await api("POST", "interests/read", { texts });
    for (const subject of subjects) readings.set(subject.interest, subject);
    return { interests: subjects.map((subject) => subject.interest), notes };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const pieces = texts.flatMap((text) => text.split(",")).map((text) => text.trim().slice(0, MAX_INTEREST_LENGTH));
    return { interests: pieces.filter(Boolean), notes: [] };
  }
}

/**
 * `add` takes what is typed, and tells whether there is nothing about it that the attendee should look at.
 * @param {() => string[]} chosen Gives the current list.
 * @param {(edit: (list: string[]) => string[]) => unknown} choose Takes an edit of it.
 */
export function interestPicker(chosen, choose) {
  const topics = state.event.topics.filter((topic) => topic.length <= MAX_INTEREST_LENGTH);
  const typedIn = () => chosen().filter((text) => !topics.includes(text));
  const without = (list, text) => list.filter((other) => other !== text);
  const including = (list, texts) => [...new Set([...list, ...texts])].slice(0, MAX_INTERESTS);
  let notes = [];

  const box = h("input", {
    name: "interest",
    maxlength: MAX_TYPED_LENGTH,
    autocomplete: "off",
    enterkeyhint: "done",
    placeholder: _("Words or a sentence"),
    "aria-label": _("An interest"),
  });
  const add = async () => {
    const typed = box.value.trim();
    if (!typed) return true;
    const found = await read([typed]);
    notes = found.notes;
    if (box.value.trim() === typed) box.value = "";
    if (found.interests.length) await choose((list) => including(list, found.interests));
    redraw();
    return found.interests.length > 0 && !found.interests.some((text) => hasRemark(readings.get(text)));
  };
  const correct = async ({ interest, suggestion }) => {
    await read([suggestion]);
    await choose((list) => including(without(list, interest), [suggestion]));
  };

  const topicChip = (text) => {
    const isChosen = chosen().includes(text);
    const toggle = () => choose((list) => (isChosen ? without(list, text) : including(list, [text])));
    return button(".chip", text.replace(" > ", " › "), toggle, {
      "aria-pressed": isChosen,
      "data-key": `topic ${text}`,
    });
  };
  const subjectChip = (text) => {
    const { excluded, text: subject } = readings.get(text) ?? {};
    const label = excluded ? _("No {subject}", { subject }) : text;
    const remove = () => choose((list) => without(list, text));
    const options = { "aria-label": _("Remove: {title}", { title: label }), "data-key": `subject ${text}` };
    return button(excluded ? ".chip.own.excluded" : ".chip.own", [label, icon("skip")], remove, options);
  };
  const remark = (subject) => {
    const { note, suggestion } = subject;
    const offer = suggestion && button(".text", _("Use “{suggestion}”", { suggestion }), () => correct(subject));
    return h("p.notice", icon("alert"), h("span", note, " ", offer));
  };
  const remarks = () => [
    typedIn()
      .map((text) => readings.get(text))
      .filter(hasRemark)
      .map(remark),
    notes.map((note) => h("p.muted", note)),
  ];

  if (typedIn().length) read(typedIn()).then(redraw);
  const element = h(
    ".stack",
    form(add, h(".inline", box, submitButton(".button", [icon("add"), _("Add")]))),
    live(".chips", () => typedIn().map(subjectChip)),
    h(".remarks", { role: "status" }, live(".stack", remarks)),
    live(".chips", () => topics.map(topicChip)),
  );
  return { element, add };
}

/** @param {Subject} [subject] */
const hasRemark = (subject) => Boolean(subject?.note || subject?.suggestion);
