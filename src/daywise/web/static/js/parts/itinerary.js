// A plan's visits, breaks and appointments as one sequence.

import { isOver, state } from "../core/state.js";
import { byStart, minutesBetween } from "../core/time.js";

/** The days with more than breaks. */
export function plannedDays() {
  const { visits, appointments } = state.me.plan;
  return [...new Set([...visits, ...appointments].map((item) => item.day))].sort();
}

/** Everything in the plan on one day, in order, each with the walk that comes before it. @param {string} day */
export function itemsOn(day) {
  const { visits, breaks, appointments } = state.me.plan;
  /** @type {Item[]} */
  const all = [...visits, ...breaks.map((rest) => ({ ...rest, isBreak: true })), ...appointments];
  const items = all.filter((item) => item.day === day).map((item) => ({ ...item, walk: item.walk ?? 0 }));
  items.sort(byStart);
  // A walk belongs to the visit that it leads to, but comes before a break that leaves no time for it.
  for (let k = items.length - 1; k > 0; k--) {
    const before = items[k - 1];
    const item = items[k];
    if (before.isBreak && minutesBetween(before.end, item.start) < item.walk) {
      before.walk = item.walk;
      before.towards = item.towards ?? item.room;
      item.walk = 0;
    }
  }
  return items[0]?.isBreak && isOver(items[0]) ? items.slice(1) : items;
}

/** Whether two people's visits bring them to one activity at the same time. @param {Stop} a @param {Stop} b */
export const areTogether = (a, b) =>
  a.activity === b.activity && minutesBetween(a.start, b.end) > 0 && minutesBetween(b.start, a.end) > 0;
