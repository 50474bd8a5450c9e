// Every pick that the attendee has given, to review or take back.

import { setLevel } from "../actions/picks.js";
import { button, h, live } from "../core/dom.js";
import { _, capitalised, compare } from "../core/i18n.js";
import { pickOf, state, visits } from "../core/state.js";
import { byStart, dayAndSpan, shortDay } from "../core/time.js";
import { badge, empty, heading, linkTo, panel, place } from "../parts/basics.js";
import { pickButton } from "../parts/showings.js";

const GROUPS = { must: _("Must-gos"), like: _("Likes"), attended: _("Went to"), skip: _("Skipped") };

export const picksPage = () => [heading(_("My picks"), _("Only you see these")), live(".stack.narrow", draw)];

function draw() {
  const picks = allPicks();
  if (!picks.length)
    return empty(_("No picks yet"), h("a.button.primary", { href: "#/browse" }, _("Browse the programme")));
  return Object.entries(GROUPS).map(([level, title]) => {
    const own = picks.filter((pick) => pick.level === level);
    return own.length && panel(title, h("ul.items", own.map(line)));
  });
}

/** In order of time, with those that the server does not have yet. */
function allPicks() {
  const queued = state.queue.flatMap((batch) => batch.picks);
  const known = new Map([...queued, ...(state.me?.picks ?? [])].map((pick) => [pick.activity, pick]));
  const picks = [...known.values()].map((stored) => {
    const pick = { ...stored, ...pickOf(stored.activity) };
    const own = visits().filter((visit) => visit.activity === pick.activity);
    const times = own.length ? own : [pick.next ?? state.details[pick.activity]?.showings?.[0]].filter(Boolean);
    const isWaiting = queued.some((other) => other.activity === pick.activity);
    return { ...pick, times, isPlanned: own.length > 0, isWaiting };
  });
  const byTime = (a, b) => (a && b ? byStart(a, b) : Number(!a) - Number(!b));
  return picks.sort((a, b) => byTime(a.times[0], b.times[0]) || compare(a.title, b.title));
}

function line(pick) {
  const { title } = pick;
  if (pick.cancelled) {
    const label = { "aria-label": _("Remove: {title}", { title }) };
    const remove = button(".button.small", _("Remove"), () => setLevel(pick, null), label);
    return h("li.spread", h("h3", h("s", title), " ", badge(_("Cancelled"), ".warn")), remove);
  }
  const why = state.me?.plan.missed.find((one) => one.activity === pick.activity)?.reason;
  const badges = [
    pick.daily && badge(_("Every day")),
    pick.isPlanned && badge(_("In your plan"), ".good"),
    pick.isWaiting && badge(_("Not sent yet"), ".warn"),
  ];
  const restore = (day) =>
    button(".chip.small", _("Bring back {day}", { day: shortDay(day) }), () => setLevel(pick, pick.level, { day }));
  const about = h(
    ".about",
    h("h3", linkTo(pick)),
    pick.times.map((time) => h("p.meta", dayAndSpan(time), place(time))),
    why && h("p.muted", capitalised(why)),
    h("p.meta", badges, pick.daily && pick.except_days?.map(restore)),
  );
  return h("li.spread", about, pickButton(pick, pick.level));
}
