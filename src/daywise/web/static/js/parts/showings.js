// A showing in a list, and the buttons that pick it.

import { setLevel } from "../actions/picks.js";
import { button, h, live } from "../core/dom.js";
import { _, money } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { isPast, pickOf, visits } from "../core/state.js";
import { clock, dayOfMonth, isLateNight, length, weekday } from "../core/time.js";
import { badge, linkTo, place, reason, tint } from "./basics.js";

const LABELS = { must: _("Must"), like: _("Like"), skip: _("Skip"), attended: _("I went") };
const STATES = {
  "needs-booking": _("Needs booking"),
  "sold-out": _("Sold out"),
  "by-invitation": _("By invitation"),
  cancelled: _("Cancelled"),
};

/** Whether anyone can go. @param {{state?: string}} showing */
export const isAvailable = ({ state }) => !STATES[state] || state === "needs-booking";

/** What it takes to get in. @param {{state?: string, price?: number}} showing */
export const admission = ({ state, price }) => [
  STATES[state] && badge(STATES[state], isAvailable({ state }) ? "" : ".warn"),
  price && badge([icon("ticket"), " ", h("span.unseen", _("Price:"), " "), money(price)]),
];

/** @param {{showing?: string}} entry */
export const isPlanned = (entry) => visits().some((visit) => visit.showing === entry.showing);

/**
 * A toggle for one level of one activity. Unless told otherwise, it shows and sets the attendee's pick.
 * @param {Titled & {start?: string}} item @param {Level} level @param {{pressed?: boolean, act?: () => unknown}} options
 */
export function pickButton(item, level, { pressed = pickOf(item.activity)?.level === level, act } = {}) {
  const toggle = act ?? (() => setLevel(item, pressed ? null : level));
  return button(`.verdict.${level}`, [icon(level), h("span", LABELS[level])], toggle, {
    "aria-pressed": pressed,
    "aria-label": _("{action}: {title}", { action: LABELS[level], title: item.title }),
    "data-key": `${level} ${item.activity} ${item.start ?? ""}`,
  });
}

/** Whether it is picked for every day, and one of them is still to come. @param {Titled} item */
export const goesOn = ({ activity }) =>
  isWantedDaily(pickOf(activity)) && visits().some((visit) => visit.activity === activity && !isPast(visit.start));

const isWanted = (level) => level === "like" || level === "must";
const isWantedDaily = (pick) => Boolean(pick?.daily) && isWanted(pick.level);

/** "I went" replaces a pick, so it is not offered while that still has days to keep. @param {Titled} item */
export const wentButton = (item) => !goesOn(item) && pickButton(item, "attended");

/** A row names a time, so its like is for that showing, or that day of an every-day pick. @param {Entry} entry */
function rowButton(entry) {
  const pick = pickOf(entry.activity);
  const level = pick?.level ?? "like";
  if (isWantedDaily(pick)) {
    const { day } = entry;
    const pressed = !pick.except_days?.includes(day);
    return pickButton(entry, level, { pressed, act: () => setLevel(entry, pressed ? "skip" : level, { day }) });
  }
  const isForAnother = isWanted(level) && pick?.showing && pick.showing !== entry.showing;
  const pressed = Boolean(pick?.level) && !isForAnother;
  const act = () =>
    pressed ? setLevel(entry, null) : setLevel(entry, level, { showing: entry.showing, daily: false });
  return pickButton(entry, level, { pressed, act });
}

/** @param {Entry} entry */
function when(entry, withDay) {
  const name = weekday(entry.day);
  const day = isLateNight(entry) ? _("{day} night", { day: name }) : `${name} ${dayOfMonth(entry.day)}`;
  return h(".when", withDay && h("small", day), h("b", clock(entry.start)), h("small", clock(entry.end)));
}

/** One showing in a list. `controls` replaces the like button, and `more` goes below the rest. @param {Entry} entry */
export function row(entry, { timed = true, withDay = false, linked = true, controls = null, more = null } = {}) {
  const meta = h(
    "p.meta",
    timed && place(entry),
    entry.category && h("span.category", entry.category),
    entry.drop_in && h("span", _("Drop in for {length}", { length: length(entry.minutes) })),
    admission(entry),
    live("span", () => isPlanned(entry) && badge(_("In your plan"), ".good")),
  );
  const people = entry.people?.length && h("p.people", entry.people.join(" · "));
  return h(
    timed ? "li.row" : "li.row.untimed",
    tint(entry),
    timed && when(entry, withDay),
    h(".what", h("h3", linked ? linkTo(entry) : entry.title), meta, people, reason(entry.reason), more),
    controls ?? live(".controls.compact", () => rowButton(entry)),
  );
}

/** @template {Entry} T @param {T[]} entries @param {(entry: T) => Node} draw */
export const rows = (entries, draw) => h("ul.rows", entries.map(draw));
