// The plan on paper: one day, or all.

import { button, h, live } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { state } from "../core/state.js";
import { longDay, span } from "../core/time.js";
import { dayTabs, dotted, heading } from "../parts/basics.js";
import { itemsOn, plannedDays } from "../parts/itinerary.js";

/** @param {string} wanted */
export function printPage(wanted) {
  const day = plannedDays().includes(wanted) ? wanted : "";
  const printer = button(".button.primary", [icon("print"), _("Print")], () => print());
  return [
    h(".spread", heading(_("My plan"), state.event.title), printer),
    dayTabs(day, (other) => `#/print/${other}`, { all: true, days: plannedDays() }),
    live(".printed", () => (day ? [day] : plannedDays()).map(table)),
  ];
}

/** The day is part of the table's head, which a browser repeats on every page. @param {string} day */
function table(day) {
  const title = h("th.title", { colspan: 3 }, h("h2", longDay(day)), h("span", state.event.title));
  const columns = [_("Time"), _("What"), _("Where")].map((name) => h("th", { scope: "col" }, name));
  return h(
    "table",
    h("colgroup", h("col"), h("col"), h("col")),
    h("thead", h("tr", title), h("tr", columns)),
    h("tbody", itemsOn(day).map(line)),
  );
}

/** @param {Item} item */
function line(item) {
  const { fallback, walk } = item;
  const instead = fallback && _("Fallback: {title}", { title: dotted(fallback.title, fallback.room) });
  return h(
    "tr",
    h("td", span(item)),
    h("td", h(item.isBreak ? "i" : "b", item.title), instead && h("small", instead)),
    h("td", dotted(item.room, item.spot), walk && h("small", _("{minutes} min walk", { minutes: walk }))),
  );
}
