// The server writes every time on the event's clocks. Reading them as if in UTC keeps the device's own zone out of it.

import { _, locale, ngettext } from "./i18n.js";

const MINUTE_MS = 60_000;
const MIN_MINUTES_AS_DAYS = 48 * 60;

/** @param {Intl.DateTimeFormatOptions} options @returns {(date: string) => string} */
function format(options) {
  const formatter = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
  return (date) => formatter.format(new Date(date)).replace(/(\d\.) /, "$1\u00a0"); // "23. Juli" stays on one line
}

const timeOfDay = format({ timeStyle: "short" });
export const weekday = format({ weekday: "short" });
export const dayOfMonth = format({ day: "numeric" });
export const shortDay = format({ weekday: "short", day: "numeric", month: "short" });
export const fullDate = format({ dateStyle: "long" });
export const longDay = format({ weekday: "long", day: "numeric", month: "long" });

/** @param {string} time */
export const dateOf = (time) => time.slice(0, 10);
/** A time of day as an input holds it, from the server's "12:00:00". @param {string} [wall] */
export const hoursAndMinutes = (wall) => wall?.slice(0, 5);
/** @param {string} wall */
export const wallClock = (wall) => timeOfDay(`1970-01-01T${hoursAndMinutes(wall)}Z`);
/** @param {string} time */
export const clock = (time) => wallClock(time.slice(11));
/** @param {Span} span */
export const span = ({ start, end }) => `${clock(start)}–${clock(end)}`;
/** 01:00 belongs to the evening before, and must not be taken for that day's own small hours. @param {Dated} item */
export const isLateNight = ({ day, start }) => dateOf(start) > day;
/** @param {Dated} item */
export const dayOf = (item) => (isLateNight(item) ? _("{day} night", { day: shortDay(item.day) }) : shortDay(item.day));
/** @param {Dated} item */
export const dayAndTime = (item) => _("{day}, {time}", { day: dayOf(item), time: clock(item.start) });
/** @param {Dated & Span} item */
export const dayAndSpan = (item) => _("{day}, {time}", { day: dayOf(item), time: span(item) });
/** @param {string} from @param {string} to */
export const minutesBetween = (from, to) => Math.round((Date.parse(to) - Date.parse(from)) / MINUTE_MS);
/** @param {{start: string}} a @param {{start: string}} b */
export const byStart = (a, b) => Date.parse(a.start) - Date.parse(b.start);

/** An instant, written with the same offset as `model`. @param {string} model @param {number} instant */
export function onClockOf(model, instant) {
  const ahead = Date.parse(`${model.slice(0, 19)}Z`) - Date.parse(model);
  return new Date(instant + ahead).toISOString().slice(0, 19) + model.slice(19);
}

/** @param {string} time @param {number} minutes */
export const plus = (time, minutes) => onClockOf(time, Date.parse(time) + minutes * MINUTE_MS);

/** Minutes in words, as in "1 h 20 min". @param {number} total */
export function length(total) {
  const hours = Math.floor(total / 60);
  const minutes = total % 60;
  if (total >= MIN_MINUTES_AS_DAYS) return ngettext("{count} day", "{count} days", Math.floor(hours / 24));
  if (!hours) return _("{minutes} min", { minutes });
  return minutes ? _("{hours} h {minutes} min", { hours, minutes }) : _("{hours} h", { hours });
}
