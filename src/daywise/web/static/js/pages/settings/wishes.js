// The forms for an attendee's wishes.

import { changeSettings } from "../../actions/changes.js";
import { h, live } from "../../core/dom.js";
import { _, languageName } from "../../core/i18n.js";
import { state } from "../../core/state.js";
import { hoursAndMinutes, shortDay } from "../../core/time.js";
import { panel } from "../../parts/basics.js";
import {
  check,
  checkOrder,
  chosenDays,
  field,
  form,
  numberInput,
  roomOptions,
  select,
  submitButton,
  timeInput,
} from "../../parts/forms.js";
import { cohortField, fullnessField } from "../../parts/wishes.js";

const MAX_MONEY = 1e9;
const SPEEDS = [
  [2, _("Very slow")],
  [3, _("Slow")],
  [4.5, _("Usual")],
  [5.5, _("Brisk")],
];

const optional = (text) => (text ? Number(text) : null);
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * A form that follows the stored wishes. It sends only those that were changed in it, so that it cannot undo what
 * another device saved.
 * @param {string} title
 * @param {(wishes: Wishes) => any} controls
 * @param {(values: FormData) => object} read
 * @param {(values: FormData) => void} [validate]
 */
function wishesPanel(title, controls, read, validate) {
  const draw = () => {
    const submit = async (values) => {
      validate?.(values);
      const changed = Object.entries(read(values)).filter(([name, value]) => !isSame(value, stored[name]));
      if (await changeSettings(() => ({ wishes: Object.fromEntries(changed) }))) element.reset();
    };
    const save = submitButton(".button", _("Save"), { "aria-label": _("Save: {title}", { title }) });
    const element = form(submit, controls(state.me.wishes), save);
    const stored = read(new FormData(element));
    return element;
  };
  return panel(title, live("div", draw));
}

export const hoursPanel = () => wishesPanel(_("Days and hours"), hoursControls, readHours, checkHours);

/** @param {Wishes} wishes */
function hoursControls(wishes) {
  const line = (day) => {
    const own = wishes.hours.find((one) => (one.day ?? "") === day);
    const label = day ? shortDay(day) : _("Every day");
    // Hours that start or end at the change of day are not limited on that side.
    const limit = (wall) => (hoursAndMinutes(wall) === state.event.day_change ? "" : wall);
    const isThere = !wishes.days.length || wishes.days.includes(day);
    return h(
      ".hours",
      day ? check(label, { name: "day", value: day, checked: isThere }) : h("b", label),
      timeInput(`since${day}`, limit(own?.since), { "aria-label": _("{day}, from", { day: label }) }),
      timeInput(`until${day}`, limit(own?.until), { "aria-label": _("{day}, until", { day: label }) }),
    );
  };
  const head = h(".hours.muted", { "aria-hidden": true }, h("span"), h("span", _("From")), h("span", _("Until")));
  const budget = numberInput("budget", wishes.budget && wishes.budget / 60, 24, {
    step: "any",
    placeholder: _("No limit"),
  });
  return [
    h("p.muted", _("An empty time means no limit. A day’s own hours come before those for every day.")),
    h("div", head, ["", ...state.event.days].map(line)),
    field(_("Most hours a day"), budget, _("Visits and the walks to them.")),
  ];
}

const givenHours = (values) =>
  ["", ...state.event.days]
    .map((day) => ({ day: day || null, since: values.get(`since${day}`), until: values.get(`until${day}`) }))
    .filter(({ since, until }) => since || until);

function checkHours(values) {
  for (const { since, until } of givenHours(values)) checkOrder(since, until);
}

function readHours(values) {
  const noLimit = state.event.day_change;
  return {
    days: chosenDays(values.getAll("day")),
    hours: givenHours(values).map(({ day, since, until }) => ({
      day,
      since: since || noLimit,
      until: until || noLimit,
    })),
    budget: optional(values.get("budget")) && Math.round(60 * values.get("budget")),
  };
}

export const shapePanel = () => wishesPanel(_("The shape of a day"), shapeControls, readShape);

/** @param {Wishes} wishes */
function shapeControls({ fullness, night, meals, fill }) {
  return [
    h("p.muted", _("These limit suggestions. Your own picks may cut into the night and into meals.")),
    h(
      ".fields",
      fullnessField(fullness),
      field(_("Hours for the night"), numberInput("night", night / 60, 12, { step: "any" })),
    ),
    h(
      "div",
      check(_("Leave time to eat"), { name: "meals", checked: meals }),
      check(_("Fill every slot, even with weak matches"), { name: "fill", checked: fill }),
    ),
  ];
}

const readShape = (values) => ({
  fullness: values.get("fullness"),
  night: Math.round(60 * values.get("night")),
  meals: values.has("meals"),
  fill: values.has("fill"),
});

export const walkingPanel = () => wishesPanel(_("Getting about"), walkingControls, readWalking);

/** @param {Wishes} wishes */
function walkingControls({ pace, buffer, start, end }) {
  const isListed = SPEEDS.some(([speed]) => speed === pace.speed);
  const speeds = isListed ? SPEEDS : [...SPEEDS, [pace.speed, _("{speed} km/h", { speed: pace.speed })]];
  const rooms = roomOptions(_("Anywhere"));
  return h(
    ".fields.pairs",
    field(_("Pace"), select(speeds, pace.speed, { name: "speed" })),
    field(_("Minutes to spare"), numberInput("buffer", buffer, 120)),
    field(_("Minutes per floor"), numberInput("per_floor", pace.per_floor, 60, { step: "any" })),
    field(_("Shortest walk (min)"), numberInput("minimum", pace.minimum, 60, { step: "any" })),
    field(_("Start each day at"), select(rooms, start, { name: "start" })),
    field(_("End each day at"), select(rooms, end, { name: "end" })),
  );
}

const readWalking = (values) => ({
  pace: {
    ...state.me.wishes.pace,
    speed: Number(values.get("speed")),
    per_floor: Number(values.get("per_floor")),
    minimum: Number(values.get("minimum")),
  },
  buffer: Number(values.get("buffer")),
  start: values.get("start"),
  end: values.get("end"),
});

export const choosingPanel = () => wishesPanel(_("What to plan"), choosingControls, readChoosing);

/** @param {Wishes} wishes */
function choosingControls(wishes) {
  const { offers, languages } = state.event;
  const language = (name) =>
    check(languageName(name), { name: "language", value: name, checked: wishes.languages.includes(name) });
  const amount = (name) => numberInput(name, wishes[name], MAX_MONEY, { step: "any", placeholder: _("No limit") });
  const hasAges = offers.includes("min_age") || offers.includes("max_age");
  const unrecorded = { name: "prefer_unrecorded", checked: wishes.prefer_unrecorded };
  return [
    h(
      ".fields.pairs",
      field(_("May arrive late (min)"), numberInput("arrive_late", wishes.arrive_late, 60)),
      field(_("May leave early (min)"), numberInput("leave_early", wishes.leave_early, 60)),
      offers.includes("price") && [
        field(_("Highest price"), amount("max_price")),
        field(_("Budget for the event"), amount("max_total")),
      ],
      hasAges && field(_("Your age"), numberInput("age", wishes.age, 150, { placeholder: _("Any") })),
      cohortField(wishes.cohort),
    ),
    languages.length > 1 &&
      h("fieldset", h("legend", _("Only in these languages")), h(".checks", languages.map(language))),
    offers.includes("recorded") && check(_("In a clash, prefer what is not recorded"), unrecorded),
  ];
}

const readChoosing = (values) => ({
  arrive_late: Number(values.get("arrive_late")),
  leave_early: Number(values.get("leave_early")),
  age: optional(values.get("age")),
  max_price: optional(values.get("max_price")),
  max_total: optional(values.get("max_total")),
  cohort: values.get("cohort") ?? "",
  languages: values.getAll("language"),
  prefer_unrecorded: values.has("prefer_unrecorded"),
});
