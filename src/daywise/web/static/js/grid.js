// Rooms by time. Rooms run down the page, since a large event has far more of them than fit across.

import { h } from "./dom.js";
import { activityAddress, isPlanned, tint } from "./parts.js";
import { now, pickOf } from "./state.js";
import { clock, minutesBetween, plus, span } from "./time.js";

const MAX_MINUTES = 24 * 60; // an exhibition may stay open for days
const SLOT_PIXELS = 150; // in which most titles can be read
const MIN_PIXELS_PER_MINUTE = 1.5;
const MAX_PIXELS_PER_MINUTE = 8;
const LEAD_MINUTES = 30; // shown before the day gets busy
const PICK_MARKS = { like: "Liked", must: "Must" };

/** `entries` come sorted by room, then time. */
export function grid(entries) {
  const earliest = entries.reduce((a, b) => (minutesBetween(a.start, b.start) < 0 ? b : a)).start;
  const minutesPastHour = Number(clock(earliest).slice(3));
  const origin = plus(earliest, -minutesPastHour);
  const offset = (time) => Math.min(MAX_MINUTES, minutesBetween(origin, time));
  const slots = entries.map((entry) => ({ entry, from: offset(entry.start), to: offset(entry.end) }));
  const hours = Math.ceil(Math.max(...slots.map((slot) => slot.to)) / 60);
  const pixels = pixelsPerMinute(slots);

  const rooms = [...new Set(entries.map((entry) => entry.room))];
  const slotsIn = (room) => slots.filter((slot) => slot.entry.room === room);
  const tracks = rooms.map((room) => track(room, slotsIn(room)));
  const present = minutesBetween(origin, now());
  const showsPresent = present > 0 && present < 60 * hours;
  const element = h(
    ".grid",
    { role: "region", "aria-label": "Rooms by time", tabindex: 0, "--minute": `${pixels}px`, "--hours": hours },
    h(".canvas", ruler(origin, hours), tracks, showsPresent && h(".present", { "--from": present })),
  );

  // A few early birds should not open the grid on empty hours.
  const starts = slots.map((slot) => slot.from);
  const firstShown = Math.max(showsPresent ? present : 0, quantile(starts, 0.1) - LEAD_MINUTES);
  requestAnimationFrame(() => {
    element.scrollLeft = pixels * 60 * Math.floor(firstShown / 60);
  });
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
  const labels = Array.from({ length: hours }, (_, hour) => h("span", clock(plus(origin, 60 * hour))));
  return h(".ruler", { "aria-hidden": true }, labels);
}

/** One room's row. Showings that overlap each get a lane. */
function track(room, slots) {
  const laneEnds = [];
  const links = slots.map((slot) => {
    const free = laneEnds.findIndex((end) => end <= slot.from);
    const lane = free < 0 ? laneEnds.length : free;
    laneEnds[lane] = slot.to;
    return slotLink(slot, lane);
  });
  return h(".track", h("h2", h("span", room || "No room")), h(".slots", { "--lanes": laneEnds.length }, links));
}

function slotLink({ entry, from, to }, lane) {
  const planned = isPlanned(entry);
  const mark = planned ? "In your plan" : PICK_MARKS[pickOf(entry.activity)?.level];
  return h(
    planned ? "a.slot.planned" : "a.slot",
    { ...tint(entry), "--from": from, "--to": to, "--lane": lane, href: activityAddress(entry), title: entry.title },
    h("span", h("b", entry.title), h("small", span(entry), mark && ` · ${mark}`)),
  );
}
