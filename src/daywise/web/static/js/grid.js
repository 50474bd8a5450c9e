// Rooms by time. Rooms run down the page, since a large event has far more of them than fit across.

import { h } from "./dom.js";
import { isPlanned, tint } from "./parts.js";
import { now, pickOf } from "./state.js";
import { clock, minutesBetween, plus, span } from "./time.js";

const LONGEST = 24 * 60;

/** `entries` come sorted by room, then time. */
export function grid(entries) {
  const earliest = entries.reduce((a, b) => (minutesBetween(a.start, b.start) < 0 ? b : a)).start;
  const origin = plus(earliest, -earliest.slice(14, 16));
  const at = (time) => Math.min(LONGEST, minutesBetween(origin, time));
  const hours = Math.ceil(Math.max(...entries.map((entry) => at(entry.end))) / 60);
  const lengths = entries.map((entry) => at(entry.end) - at(entry.start)).sort((a, b) => a - b);
  // Wide enough for most titles to be read, whether the usual slot is ten minutes or three hours.
  const pixels = Math.min(8, Math.max(1.5, 150 / lengths[lengths.length >> 2]));

  const track = (room) => {
    const ends = []; // showings that overlap in one room each get a lane
    const slot = (entry) => {
      const free = ends.findIndex((end) => end <= at(entry.start));
      const lane = free < 0 ? ends.length : free;
      ends[lane] = at(entry.end);
      const level = pickOf(entry.activity)?.level;
      const mark = isPlanned(entry) ? "In your plan" : { like: "Liked", must: "Must" }[level];
      const options = { ...tint(entry), "--from": at(entry.start), "--to": at(entry.end), "--lane": lane, href: `#/activity/${encodeURIComponent(entry.activity)}`, title: entry.title };
      return h(isPlanned(entry) ? "a.slot.planned" : "a.slot", options, h("span", h("b", entry.title), h("small", span(entry), mark && ` · ${mark}`)));
    };
    const slots = entries.filter((entry) => entry.room === room).map(slot);
    return h(".track", h("h2", h("span", room || "No room")), h(".slots", { "--lanes": ends.length }, slots));
  };

  const ruler = h(".ruler", { "aria-hidden": true }, Array.from({ length: hours }, (_, hour) => h("span", clock(plus(origin, 60 * hour)))));
  const present = minutesBetween(origin, now());
  const marker = present > 0 && present < 60 * hours && h(".present", { "--from": present });
  const element = h(".grid", { role: "region", "aria-label": "Rooms by time", tabindex: 0, "--minute": `${pixels}px`, "--hours": hours }, h(".canvas", ruler, [...new Set(entries.map((entry) => entry.room))].map(track), marker));
  const starts = entries.map((entry) => at(entry.start)).sort((a, b) => a - b);
  const busy = starts[Math.floor(starts.length / 10)];
  requestAnimationFrame(() => (element.scrollLeft = pixels * 60 * Math.floor(Math.max(marker ? present : 0, busy - 30) / 60)));
  return element;
}
