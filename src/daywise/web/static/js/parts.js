// Pieces that several pages share.

import { setLevel } from "./actions.js";
import { ApiError } from "./api.js";
import { button, fill, h, icon, live } from "./dom.js";
import { pickOf, state, today, visits } from "./state.js";
import { clock, dayOfMonth, isLateNight, length, longDay, weekday } from "./time.js";

const HUES = [255, 35, 160, 320, 85, 205, 5, 290, 130, 230, 60, 345];
const LABELS = { must: "Must", like: "Like", skip: "Skip", attended: "I went" };

/** Each broad category has a colour. It never carries meaning alone. */
export function tint({ category }) {
  const position = state.event.categories.filter((name) => !name.includes(" > ")).indexOf(category);
  return { "--hue": HUES[Math.max(0, position) % HUES.length] };
}

export const activityAddress = ({ activity }) => `#/activity/${encodeURIComponent(activity)}`;

export const linkTo = (item, key = "link") =>
  h("a", { href: activityAddress(item), "data-key": `${key} ${item.activity}`, dir: "auto" }, item.title);

/** A language's name from its code; whatever else a programme says stays as it is. */
export const languageName = (code) =>
  /^[a-z]{2,3}$/i.test(code) ? new Intl.DisplayNames("en", { type: "language" }).of(code) : code;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const place = (room) => room && h("span.place", icon("place"), room);
export const reason = (text) => text && h("p.reason", icon("spark"), h("span", capitalised(text)));
export const badge = (text, tone = "") => h(`span.badge${tone}`, text);
export const heading = (title, lead) => h("header.heading", lead && h("p.lead", lead), h("h1", { dir: "auto" }, title));
export const empty = (title, ...rest) => h(".empty", h("h2", title), rest);
export const panel = (title, ...rest) => h("section.panel.stack", h("h2", title), rest);
export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));
export const check = (label, options) =>
  h("label.check", h("input", { type: "checkbox", ...options }), h("span", label));

/** An option is a value, or a value and its label. */
export function select(options, chosen, attributes) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h(
    "select",
    attributes,
    options.map((one) => option(Array.isArray(one) ? one : [one, one])),
  );
}

/** For `select`: first no room, under the label `none`. */
export function roomOptions(none) {
  const names = state.event.rooms.map((room) => room.name);
  return [["", none], ...names.sort(new Intl.Collator("en", { numeric: true }).compare)];
}

export function form(submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(new FormData(event.target), event.target);
  };
  return h("form.stack", { onsubmit }, content);
}

/** A toggle for one level of one activity. Unless told otherwise, it shows and sets the attendee's pick. */
export function pickButton(item, level, pressed = pickOf(item.activity)?.level === level, act = null) {
  const toggle = act ?? (() => setLevel(item.activity, pressed ? null : level));
  return button(`.verdict.${level}`, [icon(level), h("span", LABELS[level])], toggle, {
    "aria-pressed": pressed,
    "aria-label": `${LABELS[level]}: ${item.title}`,
    "data-key": `${level} ${item.activity} ${item.start ?? ""}`,
  });
}

export const pickButtons = (item) => ["like", "must", "skip"].map((level) => pickButton(item, level));

export const isPlanned = (entry) => visits().some((visit) => visit.showing === entry.showing);

/** One showing in a list. `controls` replaces the like button. */
export function row(entry, { withDay = false, linked = true, controls = null } = {}) {
  const day = withDay && h("small", weekday(entry.day), " ", isLateNight(entry) ? "night" : dayOfMonth(entry.day));
  const meta = h(
    "p.meta",
    place(entry.room),
    entry.category && h("span.category", entry.category),
    entry.drop_in && h("span", `Drop in for ${length(entry.minutes)}`),
    live("span", () => isPlanned(entry) && badge("In your plan", ".good")),
  );
  const people = entry.people?.length && h("p.people", entry.people.join(", "));
  return h(
    "li.row",
    tint(entry),
    h(".when", day, h("b", clock(entry.start)), h("small", clock(entry.end))),
    h(".what", h("h3", linked ? linkTo(entry) : entry.title), meta, people, reason(entry.reason)),
    controls ?? live(".controls.compact", () => pickButton(entry, pickOf(entry.activity)?.level ?? "like")),
  );
}

/** Today or the next of these days; once all are over, the first. */
export const defaultDay = (days = state.event.days) => days.find((day) => day >= today()) ?? days[0];

export function dayTabs(chosen, href, extra) {
  const tab = (day) =>
    h(
      "a",
      { href: href(day), "aria-current": day === chosen ? "date" : null, "data-key": `day ${day}` },
      h("span", day === today() ? "Today" : weekday(day)),
      " ",
      h("b", dayOfMonth(day)),
    );
  const tabs = h("nav.days", { "aria-label": "Days" }, extra, state.event.days.map(tab));
  requestAnimationFrame(() => {
    const current = tabs.querySelector("[aria-current]");
    if (current) tabs.scrollLeft = current.offsetLeft - tabs.offsetLeft - (tabs.clientWidth - current.clientWidth) / 2;
  });
  return tabs;
}

export const dayHeading = (day) => h("h2.divider", longDay(day));

/** Shows `draw(answer)` once it has come, or why it has not. */
export function loading(promise, draw) {
  const element = h(".stack", { "aria-busy": true }, h("p.muted", "Loading…"));
  const explain = (error) =>
    error instanceof ApiError ? h("p.notice", icon("alert"), error.message) : Promise.reject(error);
  promise.then(draw, explain).then((content) => fill(element, content).removeAttribute("aria-busy"));
  return element;
}

export const noPlanYet = () =>
  empty(
    "No plan yet",
    h("p", "Say what you like, and get a day that you can really walk. It takes under a minute."),
    h("a.button.primary", { href: "#/welcome" }, "Plan my day"),
  );
