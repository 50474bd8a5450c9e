// What the app knows. It is kept on the device, for when there is no network, and shared between tabs.

import { api } from "./api.js";
import { redraw } from "./dom.js";
import { dateOf, onClockOf } from "./time.js";

const STORAGE_PREFIX = `daywise ${location.pathname} `;
// Likes come in runs, and the details need to be fetched only after the last.
const DETAILS_DELAY_MS = 1000;

const PRIVATE = {
  me: null,
  details: {}, // of the planned and liked activities, by id
  queue: [], // batches of picks that the server does not have yet
  links: {},
  friends: [],
};
const PERSISTED = { ...PRIVATE, event: null, time: null };

export const state = { ...PERSISTED, offline: false };

function restore() {
  try {
    for (const [name, empty] of Object.entries(PERSISTED)) {
      state[name] = JSON.parse(localStorage.getItem(STORAGE_PREFIX + name)) ?? empty;
    }
  } catch {
    // Where storage is blocked, the app still works online.
  }
}

/** Sets parts of the state, and stores them on the device. */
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

function setClock(serverTime) {
  persist({ time: { model: serverTime, ahead: Date.parse(serverTime) - Date.now() } });
}

/** The server's time, which a wrongly set device cannot spoil. */
export const now = () => onClockOf(state.time.model, Date.now() + state.time.ahead);
export const isPast = (time) => Date.parse(time) <= Date.parse(now());
export const isOn = ({ start, end }) => isPast(start) && !isPast(end);
export const isUnderWay = () => isPast(state.event.starts) && !isPast(state.event.ends);
export const isOver = (item) => isUnderWay() && isPast(item.end);

/** The event's day, by the spans that the server gave. Away from the event, it is the calendar's. */
export const today = () => state.event.day_spans?.find(isOn)?.day ?? dateOf(now());

/** The pick as the attendee last gave it, whether or not the server has it yet. */
export function pickOf(activity) {
  const isIt = (pick) => pick.activity === activity;
  const queued = state.queue.flatMap((batch) => batch.picks);
  return queued.findLast(isIt) ?? state.me?.picks.find(isIt);
}

/** The plan's visits: on one day, or all. */
export function visits(day) {
  const all = state.me?.plan.visits ?? [];
  return day ? all.filter((visit) => visit.day === day) : all;
}

let detailsTimer;

/** Takes the server's answer, unless a later one has overtaken it. */
export function accept(me) {
  setClock(me.now);
  if (me.version < (state.me?.version ?? 0)) return;
  if (me.version !== state.me?.version || !Object.keys(state.details).length) {
    clearTimeout(detailsTimer);
    detailsTimer = setTimeout(cacheDetails, state.me ? DETAILS_DELAY_MS : 0);
  }
  persist({ me });
}

async function cacheDetails() {
  if (!state.me) return;
  const activities = await api("GET", "me/activities").catch(() => null);
  // The attendee may have signed out meanwhile.
  if (activities && state.me) persist({ details: Object.fromEntries(activities.map((one) => [one.activity, one])) });
}

export async function loadEvent() {
  const event = await api("GET", "event");
  if (state.event && state.event.uid !== event.uid) forget();
  persist({ event });
  setClock(event.now);
}

export async function loadMe() {
  const hadPlan = Boolean(state.me);
  const me = await api("GET", "me").catch((error) => {
    if (error.status !== 401) throw error;
  });
  if (!me) {
    if (hadPlan) forget();
    return;
  }
  accept(me);
  if (me.revision !== state.event.revision) await loadEvent();
}
