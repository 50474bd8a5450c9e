// What the app knows. It is kept on the device, for when there is no network, and shared between tabs.

import { redraw } from "./dom.js";
import { dateOf, onClockOf } from "./time.js";

// Several events may share a host.
const STORAGE_PREFIX = `daywise ${location.pathname} `;

const PRIVATE = {
  /** @type {Me} */
  me: null,
  /** The planned and liked activities, by id. @type {Record<string, Activity>} */
  details: {},
  /** Picks that the server does not have yet. @type {Batch[]} */
  queue: [],
  /** The links that were made on this device, by kind. @type {Record<string, Schemas["Link"]>} */
  links: {},
  /** @type {Schemas["Links"]} */
  validLinks: null,
  /** @type {Schemas["Friend"][]} */
  friends: [],
  /** The joint plans by or for the attendee. @type {Schemas["JointPlanJson"][]} */
  proposals: [],
  /** The ids of those that the attendee has put off. @type {string[]} */
  putOff: [],
  /** The first visit's answers so far. @type {Answers} */
  answers: null,
  declinedRecovery: false,
  /** The language in which the server words this device's reminders, if they are on. */
  remindedIn: "",
};
const PERSISTED = {
  ...PRIVATE,
  /** @type {Schemas["EventJson"]} */
  event: null,
  /** A time as the server writes it, and by how many milliseconds its clock is ahead. */
  time: { model: "", ahead: 0 },
};

export const state = { ...PERSISTED, offline: false };

function restore() {
  try {
    for (const [name, empty] of Object.entries(PERSISTED)) {
      state[name] = JSON.parse(localStorage.getItem(STORAGE_PREFIX + name)) ?? empty;
    }
  } catch {
    // Where storage is blocked, the app still works online.
  }
  // An earlier release stored less. The plan shows as it was until the server answers.
  if (state.me) state.me = { history: [], warnings: [], stand_ins: [], ...state.me };
  if (state.event) state.event = { cohorts: [], ...state.event };
}

/** Sets parts of the state, and stores them on the device. @param {Partial<typeof PERSISTED>} values */
export function persist(values) {
  Object.assign(state, values);
  try {
    for (const [name, value] of Object.entries(values)) {
      localStorage.setItem(STORAGE_PREFIX + name, JSON.stringify(value));
    }
  } catch {
    // Where storage is blocked or full, the app still works online.
  }
}

restore();
addEventListener("storage", () => {
  restore();
  redraw();
});

/** Removes all that belongs to the attendee from this device. */
export const forget = () => persist(PRIVATE);

/** The server's time, which a wrongly set device cannot spoil. */
export const now = () => onClockOf(state.time.model, Date.now() + state.time.ahead);
/** @param {string} time */
export const isPast = (time) => Date.parse(time) <= Date.parse(now());
/** @param {Span} span */
export const isOn = ({ start, end }) => isPast(start) && !isPast(end);
export const isUnderWay = () => isPast(state.event.starts) && !isPast(state.event.ends);
/** @param {Span} span */
export const isOver = (span) => isUnderWay() && isPast(span.end);

/** The event's day, by the spans that the server gave. Away from the event, it is the calendar's. */
export const today = () => state.event.day_spans?.find(isOn)?.day ?? dateOf(now());

/**
 * The pick as the attendee last gave it, whether or not the server has it yet.
 * @param {string} activity @returns {Partial<Schemas["PickJson"]> | undefined}
 */
export function pickOf(activity) {
  const isIt = (pick) => pick.activity === activity;
  /** @type {Partial<Schemas["PickJson"]>} */
  let pick = state.me?.picks.find(isIt);
  for (const { day, ...queued } of state.queue.flatMap((batch) => batch.picks).filter(isIt)) {
    const otherDays = (pick?.except_days ?? []).filter((other) => other !== day);
    if (day && pick?.daily) pick = { ...pick, except_days: queued.level === "skip" ? [...otherDays, day] : otherDays };
    else pick = queued;
  }
  return pick;
}

/** The plan's visits: on one day, or all. @param {string} [day] */
export function visits(day) {
  const all = state.me?.plan.visits ?? [];
  return day ? all.filter((visit) => visit.day === day) : all;
}
