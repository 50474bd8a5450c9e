// One day of a plan, top to bottom: visits, breaks and appointments, with the walks and free time between them.

import { sendPicks, swap } from "./actions.js";
import { api, query } from "./api.js";
import { button, h, icon } from "./dom.js";
import { choice, sheet } from "./overlay.js";
import { badge, linkTo, loading, place, reason, row, tint, verdict, verdicts } from "./parts.js";
import { isPast, isUnderWay, pickOf, state } from "./state.js";
import { clock, length, minutesBetween, plus, span } from "./time.js";

const NOTICEABLE = 10; // minutes of free time
const USABLE = 25;

export const isOver = (item) => isUnderWay() && isPast(item.end);
const isOn = (item) => isPast(item.start) && !isPast(item.end);
const when = (item) => h(".when", h("b", clock(item.start)), h("small", clock(item.end)));

/** Everything in the attendee's plan on one day, in order. */
export function itemsOn(day) {
  const { visits, breaks, appointments } = state.me.plan;
  const items = [...visits, ...breaks.map((rest) => ({ ...rest, isBreak: true })), ...appointments];
  return items.filter((item) => item.day === day).sort((a, b) => minutesBetween(b.start, a.start));
}

export function timeline(items) {
  const stops = items.flatMap((item, k) => [gap(items[k - 1], item), item.activity ? visitStop(item, items[k - 1], items[k + 1]) : pauseStop(item)]);
  return h("ol.timeline", stops);
}

/** Someone else's day, or the group's: only where and when. */
export const plainTimeline = (visits, extra = () => null) =>
  h("ol.timeline.plain", visits.map((visit) => h("li.stop", tint(visit), when(visit), h(".card", h("h3", linkTo(visit)), h("p.meta", place(visit.room), extra(visit))))));

function gap(before, item) {
  const between = before ? minutesBetween(before.end, item.start) : 0;
  const free = between - (item.walk ?? 0);
  const parts = [
    free >= NOTICEABLE && h("span", `${length(free)} free`),
    item.walk && h("span", icon("walk"), `${item.walk} min walk`),
    item.walk === 0 && item.room && item.room === before?.room && h("span", "Same room"),
    free >= USABLE && !isOver(item) && button(".text", "Find something", () => fillSheet(before.end, item.start), { "data-key": `fill ${item.start}` }),
  ].filter(Boolean);
  return (before || parts.length) && h("li.gap", { "aria-hidden": parts.length ? null : true }, parts);
}

const pauseStop = (item) =>
  h("li.stop.pause", when(item), h(".card", h("h3", icon(item.isBreak ? "cup" : "calendar"), item.title), h("p.meta", length(minutesBetween(item.start, item.end)), place(item.room))));

/** What the attendee should know about a visit, beyond where and when. */
export function flags(visit) {
  const isThere = (other) => other.activity === visit.activity && minutesBetween(other.start, visit.end) > 0 && minutesBetween(visit.start, other.end) > 0;
  const company = state.friends.filter((friend) => friend.visits.some(isThere)).map((friend) => friend.name);
  return [
    visit.drop_in && badge("Drop in"),
    visit.late && badge(`Arrive ${visit.late} min late`, ".warn"),
    visit.early && badge(`Leave ${visit.early} min early`, ".warn"),
    visit.steered && badge("Your first choice is likely to be full", ".warn"),
    state.me.full.includes(visit.activity) && badge("The room is full", ".warn"),
    state.me.changes.some((change) => change.now?.start === visit.start) && badge("Changed", ".warn"),
    company.length && badge(`With ${company.join(", ")}`, ".good"),
  ];
}

function visitStop(visit, before, after) {
  const { fallback } = visit;
  const swapper = button(".verdict", [icon("swap"), h("span", "Swap")], () => swapSheet(visit, before, after), { "aria-label": `Swap: ${visit.title}`, "data-key": `swap ${visit.start}` });
  return h(
    `li.stop${isOver(visit) ? ".over" : ""}`,
    { ...tint(visit), "aria-current": isOn(visit) ? "time" : null, "data-level": pickOf(visit.activity)?.level },
    when(visit),
    h(
      ".card",
      visit.category && h("p.category", visit.category),
      h("h3", linkTo(visit)),
      h("p.meta", place(visit.room), isOn(visit) && badge("On now", ".hot"), flags(visit)),
      reason(visit.reason),
      fallback && !isOver(visit) && h("p.fallback", icon("swap"), h("span", "Fallback: ", linkTo(fallback, `fallback ${visit.start}`), fallback.room && `, ${fallback.room}`)),
      h(".controls", isOver(visit) ? verdict(visit, "attended") : [verdicts(visit), swapper]),
    ),
  );
}

const fitting = (since, until) => api("GET", `showings?${query({ since, until, order: "for-you", upcoming: true, limit: 6 })}`);
const option = (entry, act) => row(entry, { controls: choice(".button.small", "Choose", act, { "aria-label": `Choose: ${entry.title}` }) });

function swapSheet(visit, before, after) {
  const { fallback } = visit;
  const offer = (entry) => option(entry, () => swap(visit, entry));
  const others = ({ entries }) => {
    const overlaps = (entry) => minutesBetween(entry.start, visit.end) > 0 && minutesBetween(visit.start, entry.end) > 0;
    const rest = entries.filter((entry) => overlaps(entry) && ![visit.activity, fallback?.activity].includes(entry.activity));
    return rest.length ? [h("p.lead", "Also at that time"), h("ul.rows", rest.map(offer))] : !fallback && h("p.muted", "Nothing else fits at that time.");
  };
  sheet(
    `Instead of “${visit.title}”`,
    fallback && [h("p.lead", "Leaves the rest of your day as it is"), h("ul.rows", offer({ ...fallback, drop_in: false }))],
    loading(fitting(before?.end ?? plus(visit.start, -30), after?.start ?? plus(visit.end, 30)), others),
  );
}

function fillSheet(start, end) {
  const offer = (entry) => option(entry, () => sendPicks([{ activity: entry.activity, level: "like", start: entry.start }], "Liked."));
  const list = ({ entries }) => (entries.length ? h("ul.rows", entries.map(offer)) : h("p.muted", "Nothing fits this stretch. Enjoy the rest."));
  sheet(`Free ${span({ start, end })}`, loading(fitting(start, end), list));
}
