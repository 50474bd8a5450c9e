// For the corridor: what is next, when to leave, where to go, and what to do when it goes wrong.

import { change } from "../actions/changes.js";
import { button, h, live } from "../core/dom.js";
import { _, withParts } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { closeSheet, sheet } from "../core/overlay.js";
import { isOn, isPast, isUnderWay, now, state, today, visits } from "../core/state.js";
import { clock, dayAndSpan, dayOf, length, longDay, minutesBetween, plus, span } from "../core/time.js";
import { dotted, empty, heading, linkTo, panel } from "../parts/basics.js";
import { field, form, roomOptions, select, submitButton } from "../parts/forms.js";
import { itemsOn, plannedDays } from "../parts/itinerary.js";
import { buildingName, routeMap } from "../parts/map.js";
import { notices } from "../parts/notices.js";
import { goesOn, wentButton } from "../parts/showings.js";
import { flags, hasFallback, plainTimeline } from "../parts/timeline.js";

const RECENT_VISITS = 4;
const LATER_ITEMS = 3;
const DELAYS = [5, 10, 15, 20, 30, 45, 60, 90, 120, 180]; // minutes
const USUAL_DELAY = 15;

export const nowPage = () => live(".stack", draw);

function draw() {
  const items = plannedDays().flatMap(itemsOn);
  const current = items.find(isOn);
  const [next, ...rest] = items.filter((item) => !isPast(item.start));
  const later = rest.filter((item) => item.day === next.day).slice(0, LATER_ITEMS);
  const done = visits().filter((visit) => isPast(visit.end) && !goesOn(visit));
  const from = items.findLast((item) => item.room && isPast(item.start));
  const to = next && { room: next.towards ?? next.room, start: next.start };
  const way = to?.room && routeMap(from?.day === next.day ? [from, to] : [to]);
  return [
    heading(_("Now, {time}", { time: clock(now()) }), longDay(today())),
    notices(),
    h(
      ".columns",
      h(
        ".stack",
        current && underWay(current),
        next ? upNext(next) : nothingNext(),
        later.length && h("section", h("h2.divider", _("After that")), plainTimeline(later)),
      ),
      h(".stack.side", way && panel(_("The way there"), way), done.length && attendance(done)),
    ),
  ];
}

function nothingNext() {
  if (isPast(state.event.ends))
    return empty(_("The event is over"), h("a.button", { href: "#/day" }, _("Look back at your plan")));
  return empty(
    _("Nothing more is planned"),
    h("a.button.primary", { href: "#/browse?view=for-you" }, _("See suggestions")),
  );
}

/** @param {Visit[]} done */
function attendance(done) {
  const line = (visit) =>
    h("li.spread", h("div", h("h3", linkTo(visit)), h("p.muted", dayAndSpan(visit))), wentButton(visit));
  const recent = done.slice(-RECENT_VISITS).reverse();
  return panel(
    _("Did you go?"),
    h("p.muted", _("It sharpens what is suggested next.")),
    h("ul.items", recent.map(line)),
  );
}

/** @param {Item} item */
function underWay(item) {
  const progress = h("progress", {
    max: minutesBetween(item.start, item.end),
    value: minutesBetween(item.start, now()),
    "aria-label": _("Time gone"),
  });
  return h(
    "section.panel.stack.current",
    h("p.lead", _("On now · {length} left", { length: length(minutesBetween(now(), item.end)) })),
    h("h2", linkTo(item)),
    h("p.meta", dotted(item.room, item.spot, span(item)), flags(item)),
    progress,
    item.activity && h(".tiles", wentButton(item), fullButton(item)),
  );
}

/** @param {Item} item */
function upNext(item) {
  const leave = plus(item.start, -(item.walk + state.me.wishes.buffer));
  const name = item.towards ?? item.room;
  const room = state.event.rooms.find((one) => one.name === name);
  const where = dotted(item.spot, room && whereIs(room));
  const isToday = item.day === today();
  const walk = _("{minutes} min walk: leave at {time}", { minutes: item.walk, time: clock(leave) });
  const fallback = hasFallback(item) && withParts(_("Fallback: {title}"), { title: linkTo(item.fallback) });
  const late = button(".button", _("I’m running late"), lateSheet, { "data-key": "late" });
  return h(
    "section.hero.stack",
    h("p.lead", isToday ? _("Up next") : _("Up next · {day}", { day: dayOf(item) })),
    h("p.countdown", item.walk ? timeToLeave(leave) : timeToStart(item.start)),
    h("h2", linkTo(item)),
    h(
      "ul.facts",
      h("li", icon("now"), span(item)),
      name &&
        h(
          "li",
          icon("place"),
          h("span", h("b", item.towards ? _("Near {room}", { room: name }) : name), where && ` · ${where}`),
        ),
      item.walk && h("li", icon("walk"), walk),
      fallback && h("li", icon("swap"), h("span", fallback)),
    ),
    h("p.meta", flags(item)),
    isUnderWay() && isToday && h(".tiles", late, item.activity && fullButton(item)),
  );
}

function timeToLeave(time) {
  const minutes = minutesBetween(now(), time);
  return minutes > 0 ? _("Leave in {length}", { length: length(minutes) }) : _("Leave now");
}

function timeToStart(time) {
  const minutes = minutesBetween(now(), time);
  return minutes > 0 ? _("Starts in {length}", { length: length(minutes) }) : _("Starts now");
}

/** The building and the floor, unless the room's name says them already. @param {Schemas["RoomJson"]} room */
function whereIs({ name, building, floor }) {
  const house = buildingName(building);
  const namesFloor = /\b(deck|floor|level)s?\b/i.test(name);
  const storey = floor ? _("Floor {floor}", { floor }) : _("Ground floor");
  return dotted(!name.includes(house) && house, floor != null && !namesFloor && storey);
}

/** @param {Item} visit */
function fullButton({ activity, title }) {
  const report = () => change(_("Replanned."), "POST", "me/full", { activity });
  const label = _("Room is full: {title}", { title });
  return button(".button", _("Room is full"), report, { "aria-label": label, "data-key": `full ${activity}` });
}

function lateSheet() {
  const submit = async (values) => {
    const delay = { minutes: Number(values.get("minutes")), room: values.get("room") };
    if (await change(_("Replanned."), "POST", "me/late", delay)) closeSheet();
  };
  const label = (minutes) =>
    _("In {length}, at {time}", { length: length(minutes), time: clock(plus(now(), minutes)) });
  const delays = DELAYS.map((minutes) => [minutes, label(minutes)]);
  sheet(
    _("Running late"),
    form(
      submit,
      field(_("When can you set off?"), select(delays, USUAL_DELAY, { name: "minutes" })),
      field(_("From where?"), select(roomOptions(_("Where I last was")), "", { name: "room" })),
      submitButton(".button.primary", _("Replan the rest of my day")),
    ),
  );
}
