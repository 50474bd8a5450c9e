// The server writes every time on the event's clocks. Reading them as text keeps the device's own zone out of it.

const MINUTE = 60_000;
const format = (options) => {
  const formatter = new Intl.DateTimeFormat("en-GB", { ...options, timeZone: "UTC" });
  return (day) => formatter.format(new Date(day));
};

export const weekday = format({ weekday: "short" });
export const shortDay = format({ weekday: "short", day: "numeric", month: "short" });
export const longDay = format({ weekday: "long", day: "numeric", month: "long" });
export const clock = (time) => time.slice(11, 16);
export const span = ({ start, end }) => `${clock(start)}–${clock(end)}`;
/** 01:00 belongs to the evening before, and must not be taken for that day's own small hours. */
export const isLateNight = ({ day, start }) => !start.startsWith(day);
export const dayOf = (item) => `${shortDay(item.day)}${isLateNight(item) ? " night" : ""}`;
export const minutesBetween = (from, to) => Math.round((new Date(to) - new Date(from)) / MINUTE);

/** An instant, written with the same offset as `model`. */
export function onClockOf(model, instant) {
  const ahead = Date.parse(`${model.slice(0, 19)}Z`) - Date.parse(model);
  return new Date(instant + ahead).toISOString().slice(0, 19) + model.slice(19);
}

export const plus = (time, minutes) => onClockOf(time, Date.parse(time) + minutes * MINUTE);
export const nextDay = (day, days = 1) => new Date(Date.parse(day) + days * 1440 * MINUTE).toISOString().slice(0, 10);

export function length(minutes) {
  if (minutes >= 2880) return `${Math.floor(minutes / 1440)} days`;
  const hours = Math.floor(minutes / 60);
  return [hours && `${hours} h`, (minutes % 60 || !hours) && `${minutes % 60} min`].filter(Boolean).join(" ");
}
