// One day of a plan, top to bottom: visits, breaks and appointments, with the walks and free time between them.

import { sendPicks, swap } from "./actions.js";
import { api, query } from "./api.js";
import { button, h, icon, shortened } from "./dom.js";
import { choice, sheet } from "./overlay.js";
import { badge, linkTo, loading, pickButton, pickButtons, place, reason, row, tint } from "./parts.js";
import { isOn, isOver, isPast, isUnderWay, state } from "./state.js";
import { clock, length, minutesBetween, span } from "./time.js";

const MIN_MINUTES_TO_MENTION = 10; // of free time
const MIN_MINUTES_TO_FILL = 25; // a short talk and the walk to it

const when = (item) => h(".when", h("b", clock(item.start)), h("small", clock(item.end)));

/** Everything in the attendee's plan on one day, in order. */
export function itemsOn(day) {
  const { visits, breaks, appointments } = state.me.plan;
  const items = [...visits, ...breaks.map((rest) => ({ ...rest, isBreak: true })), ...appointments];
  const ordered = items.filter((item) => item.day === day).sort((a, b) => minutesBetween(b.start, a.start));
  return ordered[0]?.isBreak && isOver(ordered[0]) ? ordered.slice(1) : ordered;
}

export function timeline(items) {
  // A walk belongs to the visit that it leads to, but comes before a break that leaves no time for it.
  const walks = items.map((item) => item.walk ?? 0);
  for (let k = items.length - 1; k > 0; k--) {
    const before = items[k - 1];
    if (before.isBreak && minutesBetween(before.end, items[k].start) < walks[k]) {
      walks[k - 1] = walks[k];
      walks[k] = 0;
    }
  }
  const lines = items.map((item, k) => [
    gap(items[k - 1], item, walks[k]),
    item.activity ? visitStop(item) : pauseStop(item),
  ]);
  return h("ol.timeline", lines);
}

/** Someone else's day, or the group's: only where and when. */
export const plainTimeline = (visits, extra = () => null) =>
  h(
    "ol.timeline.plain",
    visits.map((visit) =>
      h(
        "li.stop",
        tint(visit),
        when(visit),
        h(".card", h("h3", linkTo(visit)), h("p.meta", place(visit.room), extra(visit))),
      ),
    ),
  );

function gap(before, item, walk) {
  const between = before ? minutesBetween(before.end, item.start) : 0;
  const free = between - walk;
  const hasPassed = isUnderWay() && isPast(item.start);
  const find = () => fillSheet({ start: before.end, end: item.start });
  const parts = [
    free >= MIN_MINUTES_TO_MENTION && h("span", `${length(free)} free`),
    walk && h("span", icon("walk"), `${walk} min walk`),
    item.room && item.room === before?.room && h("span", "Same room"),
    free >= MIN_MINUTES_TO_FILL &&
      !hasPassed &&
      button(".text", "Find something", find, { "data-key": `fill ${item.start}` }),
  ].filter(Boolean);
  return (before || parts.length) && h("li.gap", { "aria-hidden": parts.length ? null : true }, parts);
}

const pauseStop = (item) =>
  h(
    "li.stop.pause",
    when(item),
    h(
      ".card",
      h("h3", icon(item.isBreak ? "cup" : "calendar"), item.title),
      h("p.meta", length(minutesBetween(item.start, item.end)), place(item.room)),
    ),
  );

/** Whether two people's visits bring them to one activity at the same time. */
export const areTogether = (a, b) =>
  a.activity === b.activity && minutesBetween(a.start, b.end) > 0 && minutesBetween(b.start, a.end) > 0;

/** What the attendee should know about a visit, beyond where and when. */
export function flags(visit) {
  const isThere = (other) => areTogether(visit, other);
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

function fallbackLine({ fallback, start }) {
  const link = linkTo({ ...fallback, title: shortened(fallback.title) }, `fallback ${start}`);
  return h("p.fallback", icon("swap"), h("span", "Fallback: ", link, fallback.room && `, ${fallback.room}`));
}

function visitStop(visit) {
  const swapper = button(".verdict", [icon("swap"), h("span", "Swap")], () => swapSheet(visit), {
    "aria-label": `Swap: ${visit.title}`,
    "data-key": `swap ${visit.start}`,
  });
  return h(
    `li.stop${isOver(visit) ? ".over" : ""}`,
    { ...tint(visit), "aria-current": isOn(visit) ? "time" : null },
    when(visit),
    h(
      ".card",
      visit.category && h("p.category", visit.category),
      h("h3", linkTo(visit)),
      h("p.meta", place(visit.room), isOn(visit) && badge("On now", ".hot"), flags(visit)),
      reason(visit.reason),
      visit.fallback && !isOver(visit) && fallbackLine(visit),
      h(".controls", isOver(visit) ? pickButton(visit, "attended") : [pickButtons(visit), swapper]),
    ),
  );
}

const alternatives = ({ start, end }) => api("GET", `me/alternatives?${query({ since: start, until: end })}`);
const option = (entry, act) =>
  row(entry, { controls: choice(".button.small", "Choose", act, { "aria-label": `Choose: ${entry.title}` }) });

function swapSheet(visit) {
  const { fallback } = visit;
  const offer = (entry) => option(entry, () => swap(visit, entry));
  const others = (entries) => {
    const rest = entries.filter((entry) => entry.activity !== fallback?.activity);
    if (rest.length) return [h("p.lead", "Also within reach"), h("ul.rows", rest.map(offer))];
    return !fallback && h("p.muted", "Nothing else fits at that time.");
  };
  sheet(
    `Instead of “${shortened(visit.title)}”`,
    fallback && [h("p.lead", "Your fallback"), h("ul.rows", offer({ ...fallback, drop_in: false }))],
    loading(alternatives(visit), others),
  );
}

function fillSheet(stretch) {
  const offer = (entry) =>
    option(entry, () => sendPicks([{ activity: entry.activity, level: "like", start: entry.start }], "Liked."));
  const list = (entries) =>
    entries.length ? h("ul.rows", entries.map(offer)) : h("p.muted", "Nothing fits this stretch. Enjoy the rest.");
  sheet(`Free ${span(stretch)}`, loading(alternatives(stretch), list));
}
