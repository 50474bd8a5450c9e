// My day: the timeline, the route, what did not fit, and what a revision changed.

import { attempt, change, undo } from "../actions.js";
import { api } from "../api.js";
import { button, count, h, icon, live } from "../dom.js";
import { linkControls, showLink } from "../links.js";
import { routeMap } from "../map.js";
import { sheet } from "../overlay.js";
import { badge, capitalised, dayTabs, defaultDay, empty, heading, linkTo, panel, pickButton } from "../parts.js";
import { accept, isOver, state, visits } from "../state.js";
import { length, longDay, span } from "../time.js";
import { itemsOn, timeline } from "../timeline.js";
import { loadFriends } from "./friends.js";

export function dayPage(wanted) {
  const planned = [...new Set(visits().map((visit) => visit.day))];
  const day = state.event.days.includes(wanted) ? wanted : (defaultDay(planned) ?? defaultDay());
  if (state.friends.length) loadFriends();
  return [
    h(".spread", heading(longDay(day), "My day"), live("div", undoButton)),
    dayTabs(day, (other) => `#/day/${other}`),
    live(".columns", () => [h(".stack", changes(), schedule(day)), h(".stack.side", missed(day), route(day), tools())]),
  ];
}

function undoButton() {
  const options = { "aria-label": "Undo the last change", "data-key": "undo" };
  return state.me.can_undo && button(".button.small", [icon("undo"), "Undo"], () => undo(), options);
}

function summary(own) {
  if (!own.length) return "No visits";
  const walked = own.reduce((sum, visit) => sum + visit.walk, 0);
  const hours = span({ start: own[0].start, end: own.at(-1).end });
  return `${count(own.length, "visit")} · ${hours} · ${length(walked)} on foot`;
}

function schedule(day) {
  const items = itemsOn(day);
  const isAway = state.me.wishes.days.length && !state.me.wishes.days.includes(day);
  const nothing = isAway
    ? empty(
        "A day off",
        h("p", "You said that you are not there on this day."),
        h("a.button", { href: "#/settings" }, "Change my days"),
      )
    : empty(
        "Nothing planned",
        h("p", "Like a few things, and they will appear here."),
        h("a.button.primary", { href: `#/browse?view=for-you&day=${day}` }, "See suggestions"),
      );
  return h(
    "section.stack",
    h("h2.summary", summary(visits(day))),
    shortcuts(day),
    items.some((item) => !item.isBreak) ? timeline(items) : nothing,
  );
}

/** On a phone, a full day is a long way to scroll. */
function shortcuts(day) {
  const jump = (label, selector) =>
    button(".chip.small", label, () => {
      const target = document.querySelector(selector);
      target.scrollIntoView();
      target.querySelector("a, button").focus({ preventScroll: true });
    });
  const own = visits(day);
  const likes = missedOn(day).length;
  return h(
    ".chips.shortcuts",
    own.some(isOver) && !own.every(isOver) && jump("Jump to now", ".stop:not(.over, .pause)"),
    likes && jump(`${count(likes, "like")} did not fit`, ".side .panel"),
    own.length > 2 && jump("Calendar, print…", ".side .panel:last-child"),
  );
}

const missedOn = (day) => state.me.plan.missed.filter((one) => one.days.includes(day));

/** What revisions of the programme did to the plan, until the attendee has seen it. */
export function changes() {
  const dismiss = () => attempt(async () => accept(await api("DELETE", "me/changes")));
  const item = (one) => h("li", h("b", one.title), h("p", one.text));
  return (
    state.me.changes.length &&
    h(
      "section.panel.alert.stack",
      h("h2", icon("alert"), "The programme has changed"),
      h("ul.items", state.me.changes.map(item)),
      button(".button", "Got it", dismiss),
    )
  );
}

function missed(day) {
  const likes = missedOn(day);
  const item = (one) =>
    h(
      "li.spread",
      h(
        "div",
        h("h3", linkTo(one)),
        h("p.muted", capitalised(one.reason)),
        one.recorded && badge("Recorded: watch it later", ".good"),
      ),
      pickButton(one, "must"),
    );
  return likes.length && panel("Likes that did not fit", h("ul.items", likes.map(item)));
}

function route(day) {
  const map = routeMap(visits(day));
  return map && panel("Your route", map);
}

function tools() {
  const afresh = () => change("Planned afresh.", "POST", "me/plan");
  return panel(
    "This plan",
    state.me.plan.notes.map((note) => h("p.muted", note)),
    h(
      ".tiles",
      button(".button", [icon("calendar"), "Calendar"], calendarSheet, { "data-key": "calendar" }),
      h("a.button", { href: "#/print", "data-key": "print" }, icon("print"), "Print"),
      h("a.button", { href: "#/picks", "data-key": "picks" }, icon("like"), "My picks"),
      button(".button", [icon("spark"), "Plan afresh"], afresh, { "data-key": "afresh" }),
    ),
  );
}

function calendarSheet() {
  const show = ({ url }) => [
    h("a.button.primary", { href: url.replace(/^https?/, "webcal") }, "Subscribe in my calendar"),
    showLink("Calendar link", { url }),
  ];
  sheet(
    "Your plan in your calendar",
    h("p", "A subscription follows your plan as it changes. Anyone who has its link can read the plan."),
    linkControls("calendar", "calendar link", show),
    h("a.button", { href: "api/me/plan.ics", download: "daywise.ics" }, "Download it once"),
  );
}

export function printPage() {
  const line = (item) =>
    h(
      "tr",
      h("td", span(item)),
      h(
        "td",
        h(item.isBreak ? "i" : "b", item.title),
        item.fallback &&
          h("small", `Fallback: ${[item.fallback.title, item.fallback.room].filter(Boolean).join(", ")}`),
      ),
      h("td", item.room, item.walk && h("small", `${item.walk} min walk`)),
    );
  const table = (day) =>
    h(
      "section",
      h("h2", longDay(day)),
      h(
        "table",
        h(
          "thead",
          h(
            "tr",
            ["Time", "What", "Where"].map((name) => h("th", name)),
          ),
        ),
        h("tbody", itemsOn(day).map(line)),
      ),
    );
  return [
    h(
      ".spread",
      heading("My plan", state.event.title),
      button(".button.primary", [icon("print"), "Print"], () => print()),
    ),
    live(".printed", () => state.event.days.filter((day) => itemsOn(day).some((item) => !item.isBreak)).map(table)),
  ];
}
