// Rooms by time. Rooms run down the page, since a large event has far more of them than fit across.

import { h, live } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { now, pickOf } from "../core/state.js";
import { byStart, clock, minutesBetween, plus, span } from "../core/time.js";
import { activityAddress, tint } from "./basics.js";
import { isPlanned } from "./showings.js";

const MAX_MINUTES = 24 * 60; // an exhibition may stay open for days
const SLOT_PIXELS = 150; // in which most titles can be read
const MIN_SLOT_PIXELS = 120; // a shorter talk's label runs on past its end
const MIN_PIXELS_PER_MINUTE = 2;
const MAX_PIXELS_PER_MINUTE = 6;
const PICK_MARKS = { like: _("Liked"), must: _("Must") };

/**
 * @param {Entry[]} entries Sorted by room, then time.
 * @param {{left?: number, top?: number}} position Follows the scrolling, and is where the grid opens.
 */
export function grid(entries, position) {
  const earliest = entries.reduce((a, b) => (byStart(a, b) > 0 ? b : a)).start;
  const minutesPastHour = Number(earliest.slice(14, 16));
  const origin = plus(earliest, -minutesPastHour);
  const offset = (time) => Math.min(MAX_MINUTES, minutesBetween(origin, time));
  const spans = entries.map((entry) => ({ entry, from: offset(entry.start), to: offset(entry.end) }));
  const pixels = pixelsPerMinute(spans);
  const slots = spans.map((one) => ({ ...one, labelEnd: Math.max(one.to, one.from + MIN_SLOT_PIXELS / pixels) }));
  const hours = Math.ceil(Math.max(...slots.map((slot) => slot.labelEnd)) / 60);

  const rooms = new Map(entries.map((entry) => [entry.room, []]));
  for (const slot of slots) rooms.get(slot.entry.room).push(slot);
  const present = () => {
    const minute = minutesBetween(origin, now());
    return minute > 0 && minute < 60 * hours ? minute : 0;
  };
  const canvas = () => [
    ruler(origin, hours),
    [...rooms].map(([room, own]) => track(room, own)),
    present() && h(".present", { "--from": present() }),
  ];
  const onscroll = () => Object.assign(position, { left: element.scrollLeft, top: element.scrollTop });
  const sizes = { "--minute": `${pixels}px`, "--hours": hours };
  const options = { role: "region", "aria-label": _("Rooms by time"), tabindex: 0, onscroll, ...sizes };
  const element = h(".grid", options, live(".canvas", canvas));

  // A few early birds should not open the grid on empty hours.
  const starts = slots.map((slot) => slot.from);
  const firstShown = Math.max(present(), quantile(starts, 0.1));
  const { left = pixels * 30 * Math.floor(firstShown / 30), top = 0 } = position;
  requestAnimationFrame(() => element.scrollTo(left, top));
  return element;
}

function quantile(numbers, share) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return sorted[Math.floor(sorted.length * share)];
}

/** Wide enough for three titles in four, whether the usual slot is ten minutes or three hours. */
function pixelsPerMinute(slots) {
  const lengths = slots.map((slot) => slot.to - slot.from);
  return Math.min(MAX_PIXELS_PER_MINUTE, Math.max(MIN_PIXELS_PER_MINUTE, SLOT_PIXELS / quantile(lengths, 0.25)));
}

function ruler(origin, hours) {
  const labels = Array.from({ length: 2 * hours }, (_unused, half) => h("span", clock(plus(origin, 30 * half))));
  return h(".ruler", { "aria-hidden": true }, labels);
}

/** One room's row. Showings whose labels overlap each get a lane. */
function track(room, slots) {
  const laneEnds = [];
  const links = slots.map((slot) => {
    const free = laneEnds.findIndex((end) => end <= slot.from);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = slot.labelEnd;
    return slotLink(slot, lane);
  });
  return h(".track", h("h2", h("span", room || _("No room"))), h(".slots", { "--lanes": laneEnds.length }, links));
}

function slotLink({ entry, from, to, labelEnd }, lane) {
  const planned = isPlanned(entry);
  const mark = planned ? _("In your plan") : PICK_MARKS[pickOf(entry.activity)?.level];
  const place = { "--from": from, "--to": to, "--label-end": labelEnd, "--lane": lane };
  return h(
    planned ? "a.slot.planned" : "a.slot",
    { ...tint(entry), ...place, href: activityAddress(entry), title: entry.title, "data-key": `slot ${entry.showing}` },
    h("span", h("b", entry.title), h("small", span(entry), mark && ` · ${mark}`)),
  );
}
