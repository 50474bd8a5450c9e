// My day: the timeline, the route, what did not fit, and what to book.

import { change, changeSettings, undo } from "../actions/changes.js";
import { button, h, live, redraw } from "../core/dom.js";
import { _, capitalised, money, ngettext } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { isOver, persist, state, visits } from "../core/state.js";
import { clock, dayAndTime, length, longDay, span } from "../core/time.js";
import { badge, dayTabs, defaultDay, dotted, empty, heading, linkTo, outsideLink, panel } from "../parts/basics.js";
import { itemsOn, plannedDays } from "../parts/itinerary.js";
import { calendarSheet, recoverySheet } from "../parts/links.js";
import { routeMap } from "../parts/map.js";
import { notices } from "../parts/notices.js";
import { admission, pickButton } from "../parts/showings.js";
import { timeline } from "../parts/timeline.js";

const MIN_PICKS_WORTH_KEEPING = 3; // with fewer, a lost plan is quickly made again

/** @param {string} wanted */
export function dayPage(wanted) {
  const day = state.event.days.includes(wanted) ? wanted : (defaultDay(plannedDays()) ?? defaultDay());
  const columns = () => [
    h(".stack", notices(), schedule(day)),
    h(".stack.side", recoveryOffer(), missed(day), bookings(), route(day), tools(day)),
  ];
  return [
    h(".spread", heading(longDay(day), _("My day")), live("div", undoButton)),
    dayTabs(day, (other) => `#/day/${other}`),
    live(".columns", columns),
  ];
}

/** While picks are waiting to be sent, the server's last step is not the attendee's. */
function undoButton() {
  const [last] = state.me.history;
  if (!last || state.queue.length) return null;
  const label = _("Undo: {action}", { action: last.text });
  const options = { "aria-label": label, title: label, "data-key": "undo", "data-step": last.step };
  return button(".button.small", [icon("undo"), _("Undo")], () => undo(last.step), options);
}

/** @param {string} day */
function summary(day) {
  const own = visits(day);
  if (!own.length) return _("No visits");
  const walked = itemsOn(day).reduce((sum, item) => sum + item.walk, 0);
  return dotted(
    ngettext("{count} visit", "{count} visits", own.length),
    span({ start: own[0].start, end: own.at(-1).end }),
    walked && _("{length} on foot", { length: length(walked) }),
  );
}

/** @param {string} day */
function schedule(day) {
  const isPlanned = plannedDays().includes(day);
  return h(
    "section.stack",
    h("h2.summary", summary(day)),
    shortcuts(day),
    isPlanned ? timeline(itemsOn(day)) : nothingPlanned(day),
  );
}

/** @param {string} day */
function nothingPlanned(day) {
  const { days } = state.me.wishes;
  if (days.length && !days.includes(day)) {
    const remedy = h("a.button", { href: "#/settings" }, _("Change my days"));
    return empty(_("A day off"), h("p", _("You said that you are not there on this day.")), remedy);
  }
  const remedy = h("a.button.primary", { href: `#/browse?view=for-you&day=${day}` }, _("See suggestions"));
  return empty(_("Nothing planned"), h("p", _("Like a few things, and they will appear here.")), remedy);
}

/** On a phone, a full day is a long way to scroll. @param {string} day */
function shortcuts(day) {
  const jump = (label, selector) =>
    button(".chip.small", label, () => {
      const target = document.querySelector(selector);
      target.scrollIntoView();
      target.querySelector("a, button").focus({ preventScroll: true });
    });
  const own = visits(day);
  const likes = missedOn(day).length;
  const toBook = stillToBook().length;
  return h(
    ".chips.shortcuts",
    own.some(isOver) && !own.every(isOver) && jump(_("Jump to now"), ".stop:not(.over, .pause)"),
    state.me.joint && h("a.chip.small", { href: "#/friends" }, _("A joint plan")),
    likes && jump(ngettext("{count} like did not fit", "{count} likes did not fit", likes), ".missed"),
    toBook && jump(ngettext("{count} to book", "{count} to book", toBook), ".bookings"),
    own.length > 2 && jump(_("Calendar, print…"), ".tools"),
  );
}

const missedOn = (day) => state.me.plan.missed.filter((one) => one.days.includes(day));

/** @param {string} day */
function missed(day) {
  const likes = missedOn(day);
  const line = (one) => {
    const recorded = one.recorded && badge(_("Recorded: watch it later"), ".good");
    const why = h("div", h("h3", linkTo(one)), h("p.muted", capitalised(one.reason)), recorded);
    return h("li", h(".spread", why, pickButton(one, "must")), one.split && halfOfEach(one.split));
  };
  return likes.length && h(".missed", panel(_("Likes that did not fit"), h("ul.items", likes.map(line))));
}

/** @param {Schemas["SplitRecord"]} split */
function halfOfEach({ first, second, first_title, second_title, leave, arrive }) {
  const accept = () => changeSettings(({ wishes }) => ({ wishes: { splits: [...wishes.splits, { first, second }] } }));
  const values = { first: first_title, second: second_title, leave: clock(leave), arrive: clock(arrive) };
  return h(
    ".split.spread",
    h("p.muted", _("Leave “{first}” at {leave}, and be at “{second}” from {arrive}.", values)),
    button(".button.small", _("Half of each"), accept, { "data-key": `split ${first} ${second}` }),
  );
}

/** The whole event's, each with its visit's times. */
function stillToBook() {
  const withVisit = (booking) => ({ ...visits().find((visit) => visit.showing === booking.showing), ...booking });
  return (state.me.plan.to_book ?? []).map(withVisit).filter((booking) => !isOver(booking));
}

function bookings() {
  const { plan, wishes } = state.me;
  const toBook = stillToBook();
  if (!toBook.length && !plan.total) return null;
  const line = (booking) => {
    const id = booking.uid && h("span", _("ID: {id}", { id: booking.uid }));
    const facts = h("p.meta", h("span", dayAndTime(booking)), admission(booking), id);
    const link = booking.link && outsideLink(booking.link, _("Book"));
    return h("li.spread", h("div", h("h3", linkTo(booking, "booking")), facts), link);
  };
  const amounts = { total: money(plan.total), budget: money(wishes.max_total) };
  const total =
    wishes.max_total == null
      ? _("The whole plan costs {total}.", amounts)
      : _("The whole plan costs {total} of your budget of {budget}.", amounts);
  return h(".bookings", panel(_("To book"), plan.total && h("p", total), h("ul.items", toBook.map(line))));
}

/** @param {string} day */
function route(day) {
  const map = routeMap(itemsOn(day));
  return map && panel(_("Your route"), map);
}

function recoveryOffer() {
  const isWorthKeeping = state.me.picks.length >= MIN_PICKS_WORTH_KEEPING;
  if (!isWorthKeeping || state.declinedRecovery || state.validLinks?.recovery) return null;
  const decline = () => {
    persist({ declinedRecovery: true });
    redraw();
  };
  return panel(
    _("Don’t lose this plan"),
    h("p.muted", _("If this browser is cleared, only a recovery link brings it back.")),
    h(".tiles", button(".button", _("Get a link"), recoverySheet), button(".button.quiet", _("Not now"), decline)),
  );
}

/** @param {string} day */
function tools(day) {
  const afresh = () => change(_("Planned afresh."), "POST", "me/plan");
  const unsplit = () => changeSettings(() => ({ wishes: { splits: [] } }));
  const tiles = h(
    ".tiles",
    button(".button", [icon("calendar"), _("Calendar")], calendarSheet, { "data-key": "calendar" }),
    h("a.button", { href: `#/print/${day}`, "data-key": "print" }, icon("print"), _("Print")),
    h("a.button", { href: "#/picks", "data-key": "picks" }, icon("like"), _("My picks")),
    button(".button", [icon("spark"), _("Plan afresh")], afresh, { "data-key": "afresh" }),
    state.me.wishes.splits?.length && button(".button", _("No more halves"), unsplit),
  );
  const notes = state.me.plan.notes.map((note) => h("p.muted", capitalised(note)));
  return h(".tools", panel(_("This plan"), notes, tiles));
}
