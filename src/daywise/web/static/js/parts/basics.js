// Small pieces that several pages share.

import { ApiError } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { _, capitalised } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { state, today } from "../core/state.js";
import { dayOfMonth, fullDate, longDay, weekday } from "../core/time.js";

const HUES = [255, 35, 160, 320, 85, 205, 5, 290, 130, 230, 60, 345];

/** Each broad category has a colour. It never carries meaning alone. @param {{category?: string}} item */
export function tint({ category }) {
  const position = state.event.categories.filter((name) => !name.includes(" > ")).indexOf(category);
  return { "--hue": HUES[Math.max(0, position) % HUES.length] };
}

/** @param {{activity: string}} item */
export const activityAddress = ({ activity }) => `#/activity/${encodeURIComponent(activity)}`;

/** An activity's title as a link. A break's or an appointment's has none. @param {Titled} item */
export function linkTo({ activity, title }, key = "link") {
  if (!activity) return title;
  return h("a", { href: activityAddress({ activity }), "data-key": `${key} ${activity}`, dir: "auto" }, title);
}

/** The organiser's promise, if there is one. */
export function deletionNote() {
  const day = state.event.deletion_day;
  return day && h("p.muted", _("Your picks and your plan will be deleted on {date}.", { date: fullDate(day) }));
}

export const outsideLink = (href, label) =>
  h("a.text", { href, target: "_blank", rel: "noopener noreferrer" }, label, icon("out"));
/** A spot is a place within a room, such as a table. @param {{room: string, spot?: string}} item */
export const place = ({ room, spot }) => (room || spot) && h("span.place", icon("place"), dotted(room, spot));
export const reason = (text) => text && h("p.reason", icon("spark"), h("span", capitalised(text)));
export const badge = (text, tone = "") => h(`span.badge${tone}`, text);
export const notice = (text) => h("p.notice", icon("alert"), text);
export const heading = (title, lead) => h("header.heading", lead && h("p.lead", lead), h("h1", { dir: "auto" }, title));
export const empty = (title, ...rest) => h(".empty", h("h2", title), rest);
export const panel = (title, ...rest) => h("section.panel.stack", h("h2", title), rest);
export const dayHeading = (day) => h("h2.divider", longDay(day));
/** Facts side by side, without the missing ones. */
export const dotted = (...facts) => facts.filter(Boolean).join(" · ");

/** Today or the next of these days; once all are over, the first. */
export const defaultDay = (days = state.event.days) => days.find((day) => day >= today()) ?? days[0];

/** With `all`, the first tab is for no day in particular. @param {string} chosen @param {(day: string) => string} href */
export function dayTabs(chosen, href, { all = false, days = state.event.days } = {}) {
  const tab = (day, ...label) =>
    h("a", { href: href(day), "aria-current": day === chosen ? "date" : null, "data-key": `day ${day}` }, label);
  const dated = (day) => tab(day, h("span", day === today() ? _("Today") : weekday(day)), " ", h("b", dayOfMonth(day)));
  const tabs = h("nav.days", { "aria-label": _("Days") }, all && tab("", _("All days")), days.map(dated));
  requestAnimationFrame(() => {
    const current = tabs.querySelector("[aria-current]");
    if (current) tabs.scrollLeft = current.offsetLeft - tabs.offsetLeft - (tabs.clientWidth - current.clientWidth) / 2;
  });
  return tabs;
}

/**
 * Shows `draw(answer)` once it has come, or why it has not.
 * @template T @param {Promise<T>} promise @param {(answer: T) => any} draw
 */
export function loading(promise, draw) {
  const element = h(".stack", { "aria-busy": true }, h("p.muted", _("Loading…")));
  const explain = (error) => (error instanceof ApiError ? notice(error.message) : Promise.reject(error));
  promise.then(draw, explain).then((content) => fill(element, content).removeAttribute("aria-busy"));
  return element;
}

/** @param {() => unknown} retry */
export const noConnection = (retry) => [
  heading("Daywise"),
  empty(
    _("No connection"),
    h("p", _("The first visit needs the network.")),
    button(".button.primary", _("Try again"), retry),
  ),
];

export const noPlanYet = () =>
  empty(
    _("No plan yet"),
    h("p", _("Say what you like, and get a day that you can really walk. It takes under a minute.")),
    h("a.button.primary", { href: "#/welcome" }, _("Plan my day")),
    h("a.text", { href: "#/recover" }, _("I have a plan already")),
  );
