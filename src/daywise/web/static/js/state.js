// What the app knows. It is kept on the device, for when there is no network, and shared between tabs.

import { api } from "./api.js";
import { redraw } from "./dom.js";
import { clock, nextDay, onClockOf } from "./time.js";

const PREFIX = `daywise ${location.pathname} `;
const PRIVATE = { me: null, details: {}, queue: [], links: {}, friends: [] };
const KEPT = { ...PRIVATE, event: null, time: null };

export const state = { ...KEPT, offline: false };

function recall() {
  try {
    for (const [name, empty] of Object.entries(KEPT)) state[name] = JSON.parse(localStorage.getItem(PREFIX + name)) ?? empty;
  } catch {} // Where storage is blocked or full, the app still works online.
}

export function keep(values) {
  Object.assign(state, values);
  try {
    for (const [name, value] of Object.entries(values)) localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {}
}

recall();
addEventListener("storage", () => {
  recall();
  redraw();
});

export const forget = () => keep(PRIVATE);

const setClock = (now) => keep({ time: { model: now, ahead: Date.parse(now) - Date.now() } });

/** The server's time, which a wrongly set device cannot spoil. */
export const now = () => onClockOf(state.time.model, Date.now() + state.time.ahead);
export const today = () => nextDay(now().slice(0, 10), clock(now()) < state.event.day_change ? -1 : 0);
export const isPast = (time) => Date.parse(time) <= Date.parse(now());
export const isUnderWay = () => isPast(state.event.starts) && !isPast(state.event.ends);

/** The pick as the attendee last gave it, whether or not the server has it yet. */
export function pickOf(activity) {
  const isIt = (pick) => pick.activity === activity;
  return state.queue.flatMap((batch) => batch.picks).findLast(isIt) ?? state.me?.picks.find(isIt);
}

export const visits = (day) => (state.me?.plan.visits ?? []).filter((visit) => !day || visit.day === day);

let stocking;

/** Takes the server's answer, unless a later one has overtaken it. */
export function accept(me) {
  setClock(me.now);
  if (me.version < (state.me?.version ?? 0)) return;
  if (me.version !== state.me?.version || !Object.keys(state.details).length) {
    clearTimeout(stocking);
    stocking = setTimeout(stockUp, state.me ? 1000 : 0);
  }
  keep({ me });
}

async function stockUp() {
  const activities = state.me && (await api("GET", "me/activities").catch(() => null));
  if (activities && state.me) keep({ details: Object.fromEntries(activities.map((one) => [one.activity, one])) });
}

export async function loadEvent() {
  const event = await api("GET", "event");
  if (state.event && state.event.uid !== event.uid) forget();
  keep({ event });
  setClock(event.now);
}

export async function loadMe() {
  const known = state.me;
  const me = await api("GET", "me").catch((refusal) => {
    if (refusal.status !== 401) throw refusal;
  });
  if (me) accept(me);
  else if (known) forget();
  if (me && me.revision !== state.event.revision) await loadEvent();
}
