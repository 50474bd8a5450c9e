// The server writes every time on the event's clocks. Reading them as text keeps the device's own zone out of it.

const MINUTE_MS = 60_000;
const MIN_MINUTES_AS_DAYS = 48 * 60;

const format = (options) => {
  const formatter = new Intl.DateTimeFormat("en-GB", { ...options, timeZone: "UTC" });
  return (day) => formatter.format(new Date(day));
};

export const weekday = format({ weekday: "short" });
export const shortDay = format({ weekday: "short", day: "numeric", month: "short" });
export const longDay = format({ weekday: "long", day: "numeric", month: "long" });
export const dateOf = (time) => time.slice(0, 10);
export const dayOfMonth = (day) => String(Number(day.slice(8)));
export const clock = (time) => time.slice(11, 16);
export const span = ({ start, end }) => `${clock(start)}–${clock(end)}`;
/** 01:00 belongs to the evening before, and must not be taken for that day's own small hours. */
export const isLateNight = ({ day, start }) => !start.startsWith(day);
export const dayOf = (item) => `${shortDay(item.day)}${isLateNight(item) ? " night" : ""}`;
export const minutesBetween = (from, to) => Math.round((new Date(to) - new Date(from)) / MINUTE_MS);

/** An instant, written with the same offset as `model`. */
export function onClockOf(model, instant) {
  const ahead = Date.parse(`${model.slice(0, 19)}Z`) - Date.parse(model);
  return new Date(instant + ahead).toISOString().slice(0, 19) + model.slice(19);
}

export const plus = (time, minutes) => onClockOf(time, Date.parse(time) + minutes * MINUTE_MS);

/** Minutes in words, as in "1 h 20 min". */
export function length(minutes) {
  if (minutes >= MIN_MINUTES_AS_DAYS) return `${Math.floor(minutes / (24 * 60))} days`;
  const hours = Math.floor(minutes / 60);
  const rest = minutes % 60;
  if (!hours) return `${rest} min`;
  return rest ? `${hours} h ${rest} min` : `${hours} h`;
}
