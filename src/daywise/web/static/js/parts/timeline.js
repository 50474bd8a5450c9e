// One day of a plan, top to bottom: visits, breaks and appointments, with the walks and free time between them.

import { setLevel } from "../actions/picks.js";
import { button, h, shortened } from "../core/dom.js";
import { _, list, withParts } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { isOn, isOver, isPast, isUnderWay, pickOf, state } from "../core/state.js";
import { clock, length, minutesBetween, plus } from "../core/time.js";
import { badge, dayHeading, linkTo, place, reason, tint } from "./basics.js";
import { areTogether } from "./itinerary.js";
import { fillSheet, swapSheet } from "./offers.js";
import { admission, pickButton, wentButton } from "./showings.js";

const MIN_MINUTES_TO_MENTION = 10; // of free time
const MIN_MINUTES_TO_FILL = 25; // a short talk and the walk to it

/** @param {Span} item */
const when = (item) => h(".when", h("b", clock(item.start)), h("small", clock(item.end)));

/** @param {Item[]} items */
export function timeline(items) {
  const stop = (item) => (item.activity ? visitStop(item) : pauseStop(item));
  return h(
    "ol.timeline",
    items.map((item, k) => [gap(items[k - 1], item), stop(item)]),
  );
}

/** Only where and when. @template {Item} T @param {T[]} items @param {(item: T) => any} extra */
export function plainTimeline(items, extra = () => null) {
  const card = (item) => h(".card", h("h3", linkTo(item)), h("p.meta", place(item), extra(item)));
  const stop = (item) => (item.activity ? h("li.stop", tint(item), when(item), card(item)) : pauseStop(item));
  return h("ol.timeline.plain", items.map(stop));
}

/** @param {Item | undefined} before @param {Item} item */
function gap(before, item) {
  const free = (before ? minutesBetween(before.end, item.start) : 0) - item.walk;
  const canFill = free >= MIN_MINUTES_TO_FILL && !(isUnderWay() && isPast(item.start));
  const find = () => fillSheet({ start: before.end, end: item.start });
  const parts = [
    free >= MIN_MINUTES_TO_MENTION && h("span", _("{length} free", { length: length(free) })),
    item.walk && h("span", icon("walk"), _("{minutes} min walk", { minutes: item.walk })),
    item.room && item.room === before?.room && h("span", _("Same room")),
    canFill && button(".text", _("Find something"), find, { "data-key": `fill ${item.start}` }),
  ].filter(Boolean);
  return (before || parts.length) && h("li.gap", { "aria-hidden": parts.length ? null : true }, parts);
}

/** @param {Item} item */
function pauseStop(item) {
  const title = h("h3", icon(item.isBreak ? "cup" : "calendar"), item.title);
  const meta = h("p.meta", length(minutesBetween(item.start, item.end)), place(item));
  return h("li.stop.pause", when(item), h(".card", title, meta));
}

/** What the attendee should know about a visit, beyond where and when. @param {Item} item */
export function flags(item) {
  if (!item.activity) return null;
  const visit = /** @type {Visit} */ (item);
  const isThere = (other) => areTogether(visit, other);
  const company = state.friends.filter((friend) => friend.visits.some(isThere)).map((friend) => friend.name);
  const isChanged = (change) => change.activity === visit.activity && change.now?.start === visit.start;
  return [
    visit.drop_in && badge(_("Drop in")),
    admission(visit),
    visit.late && badge(_("Arrive {minutes} min late", { minutes: visit.late }), ".warn"),
    visit.early && badge(_("Leave {minutes} min early", { minutes: visit.early }), ".warn"),
    visit.steered && badge(_("Your first choice is likely to be full"), ".warn"),
    state.me.full.includes(visit.activity) && badge(_("The room is full"), ".warn"),
    state.me.changes.some(isChanged) && badge(_("Changed"), ".warn"),
    company.length && badge(_("With {names}", { names: list(company) }), ".good"),
  ];
}

/** Whether there is one that can still be reached from the visit's door. @param {Item} item */
export const hasFallback = ({ fallback }) =>
  Boolean(fallback) && !(isUnderWay() && isPast(plus(fallback.start, 1 - fallback.walk)));

/** @param {Visit} visit */
function fallbackLine({ fallback, start }) {
  const title = linkTo({ ...fallback, title: shortened(fallback.title) }, `fallback ${start}`);
  const text = fallback.room ? _("Fallback: {title}, {room}") : _("Fallback: {title}");
  return h("p.fallback", icon("swap"), h("span", withParts(text, { title, room: fallback.room })));
}

/** Skipping a visit of an every-day pick drops only that day. @param {Visit} visit */
function skipButton(visit) {
  const pick = pickOf(visit.activity);
  const { day } = visit;
  if (!pick?.daily) return pickButton(visit, "skip");
  const pressed = pick.except_days?.includes(day) ?? false;
  return pickButton(visit, "skip", { pressed, act: () => setLevel(visit, pressed ? pick.level : "skip", { day }) });
}

/** @param {Visit} visit */
function controls(visit) {
  if (isOver(visit)) return wentButton(visit);
  const swapper = button(".verdict", [icon("swap"), h("span", _("Swap"))], () => swapSheet(visit), {
    "aria-label": _("Swap: {title}", { title: visit.title }),
    "data-key": `swap ${visit.start}`,
  });
  return [pickButton(visit, "like"), pickButton(visit, "must"), skipButton(visit), swapper];
}

/** @param {Visit} visit */
const visitStop = (visit) =>
  h(
    isOver(visit) ? "li.stop.over" : "li.stop",
    { ...tint(visit), "aria-current": isOn(visit) ? "time" : null },
    when(visit),
    h(
      ".card",
      visit.category && h("p.category", visit.category),
      h("h3", linkTo(visit)),
      h("p.meta", place(visit), isOn(visit) && badge(_("On now"), ".hot"), flags(visit)),
      reason(visit.reason),
      hasFallback(visit) && fallbackLine(visit),
      h(".controls", controls(visit)),
    ),
  );

/** Someone else's plan, or the group's. @param {Stop[]} stops @param {(stop: Stop) => any} [extra] */
export function dayByDay(stops, extra) {
  const days = [...new Set(stops.map((stop) => stop.day))];
  const stopsOn = (day) => stops.filter((stop) => stop.day === day);
  return days.map((day) => h("section", dayHeading(day), plainTimeline(stopsOn(day), extra)));
}
