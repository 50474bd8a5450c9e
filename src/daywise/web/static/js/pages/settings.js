// Everything that the planner can be asked for.

import { change, changeSettings } from "../actions.js";
import { button, count, h, icon, live } from "../dom.js";
import { closeSheet, sheet } from "../overlay.js";
import { check, field, form, heading, languageName, panel, roomOptions, select } from "../parts.js";
import { state } from "../state.js";
import { clock, dateOf, shortDay } from "../time.js";
import { dataPanel, devicesPanel } from "./devices.js";
import { interestPicker } from "./welcome.js";

const SPEEDS = [
  [2, "Very slow"],
  [3, "Slow"],
  [4.5, "Usual"],
  [5.5, "Brisk"],
];

const hoursAndMinutes = (wall) => wall?.slice(0, 5);
const time = (name, value, more) => h("input", { type: "time", name, value: hoursAndMinutes(value), ...more });
const number = (name, value, max, more) =>
  h("input", { type: "number", inputmode: "decimal", name, value, min: 0, max, ...more });
const optional = (text) => (text ? Number(text) : null);
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

export function settingsPage() {
  const interests = interestPicker(
    () => state.me.interests,
    (edit) => changeSettings((me) => ({ interests: edit(me.interests) })),
  );
  return [
    heading("Settings"),
    h(
      ".columns.even",
      h(
        ".stack",
        panel("Interests", interests.element),
        wishesPanel("Days and hours", hours),
        breaks(),
        appointments(),
        stars(),
      ),
      h(
        ".stack",
        wishesPanel("Getting about", walking),
        wishesPanel("What to plan", choosing),
        devicesPanel(),
        dataPanel(),
      ),
    ),
  ];
}

/** Sends only the wishes that were changed in this form, so that it cannot undo what another tab saved. */
function wishesPanel(title, describe) {
  const { controls, read } = describe(state.me.wishes);
  const submit = async (values) => {
    const entered = read(values);
    const changed = Object.entries(entered).filter(([name, value]) => !isSame(value, saved[name]));
    if (await changeSettings(() => ({ wishes: Object.fromEntries(changed) }))) saved = entered;
  };
  const element = form(submit, controls, h("button.button", { "aria-label": `Save: ${title}` }, "Save"));
  let saved = read(new FormData(element));
  return panel(title, element);
}

function hours(wishes) {
  // Hours that start or end at the change of day are not limited on that side.
  const { days, day_change: noLimit } = state.event;
  const line = (day) => {
    const own = wishes.hours.find((one) => one.day === day);
    const key = day ?? "";
    const label = day ? shortDay(day) : "Every day";
    const bound = (name, word) =>
      time(`${name}${key}`, hoursAndMinutes(own?.[name]) === noLimit ? "" : own?.[name], {
        "aria-label": `${label}, ${word}`,
      });
    const lead = day
      ? check(label, { name: "day", value: day, checked: !wishes.days.length || wishes.days.includes(day) })
      : h("b", label);
    return h(".hours", lead, bound("since", "from"), bound("until", "until"));
  };
  const read = (values) => {
    const given = (day) => ({ day, since: values.get(`since${day ?? ""}`), until: values.get(`until${day ?? ""}`) });
    const limited = [null, ...days].map(given).filter(({ since, until }) => since || until);
    return {
      days: values.getAll("day").length < days.length ? values.getAll("day") : [],
      hours: limited.map(({ day, since, until }) => ({ day, since: since || noLimit, until: until || noLimit })),
      budget: optional(values.get("budget")) && Math.round(60 * values.get("budget")),
    };
  };
  const controls = [
    h("p.muted", "An empty time means no limit. A day’s own hours come before those for every day."),
    h(
      "div",
      h(".hours.muted", { "aria-hidden": true }, h("span"), h("span", "From"), h("span", "Until")),
      [null, ...days].map(line),
    ),
    field(
      "Most hours a day",
      number("budget", wishes.budget && wishes.budget / 60, 24, { step: "any", placeholder: "No limit" }),
      "Visits and the walks to them.",
    ),
  ];
  return { controls, read };
}

function walking({ pace, buffer, start, end }) {
  const speeds = SPEEDS.some(([speed]) => speed === pace.speed)
    ? SPEEDS
    : [...SPEEDS, [pace.speed, `${pace.speed} km/h`]];
  const controls = [
    h(
      ".fields",
      field("Pace", select(speeds, pace.speed, { name: "speed" })),
      field("Minutes to spare", number("buffer", buffer, 120)),
    ),
    h(
      ".fields",
      field("Minutes per floor", number("per_floor", pace.per_floor, 60, { step: "any" })),
      field("Shortest walk (min)", number("minimum", pace.minimum, 60, { step: "any" })),
    ),
    h(
      ".fields",
      field("Start each day at", select(roomOptions("Anywhere"), start, { name: "start" })),
      field("End each day at", select(roomOptions("Anywhere"), end, { name: "end" })),
    ),
  ];
  const read = (values) => ({
    pace: {
      ...pace,
      speed: Number(values.get("speed")),
      per_floor: Number(values.get("per_floor")),
      minimum: Number(values.get("minimum")),
    },
    buffer: Number(values.get("buffer")),
    start: values.get("start"),
    end: values.get("end"),
  });
  return { controls, read };
}

function choosing(wishes) {
  const { offers, languages } = state.event;
  const language = (name) =>
    check(languageName(name), { name: "language", value: name, checked: wishes.languages.includes(name) });
  const controls = [
    h(
      ".fields",
      field("May arrive late (min)", number("arrive_late", wishes.arrive_late, 60)),
      field("May leave early (min)", number("leave_early", wishes.leave_early, 60)),
    ),
    h(
      ".fields",
      offers.includes("min_age") && field("Your age", number("age", wishes.age, 150, { placeholder: "Any" })),
      offers.includes("price") &&
        field("Highest price", number("max_price", wishes.max_price, 1e9, { step: "any", placeholder: "Any" })),
    ),
    languages.length > 1 &&
      h("fieldset", h("legend", "Only in these languages"), h(".checks", languages.map(language))),
    h(
      "div",
      offers.includes("recorded") &&
        check("In a clash, prefer what is not recorded", {
          name: "prefer_unrecorded",
          checked: wishes.prefer_unrecorded,
        }),
      check("Fill every slot, even with weak matches", { name: "fill", checked: wishes.fill }),
    ),
  ];
  const read = (values) => ({
    arrive_late: Number(values.get("arrive_late")),
    leave_early: Number(values.get("leave_early")),
    age: optional(values.get("age")),
    max_price: optional(values.get("max_price")),
    languages: values.getAll("language"),
    prefer_unrecorded: values.has("prefer_unrecorded"),
    fill: values.has("fill"),
  });
  return { controls, read };
}

/** A wish that is a list: its items, each with a way to remove it, and a sheet that adds one. */
function listPanel(title, name, { noun, describe, controls, read }) {
  const edit = (how) => changeSettings((me) => ({ wishes: { [name]: how(me.wishes[name]) } }));
  const remove = (item) => edit((items) => items.filter((other) => !isSame(other, item)));
  const line = (item) =>
    h(
      "li.spread",
      h("span", describe(item)),
      button(".text", "Remove", () => remove(item), { "aria-label": `Remove: ${describe(item)}` }),
    );
  const ask = () => {
    const submit = async (values) => {
      if (await edit((items) => [...items, read(values)])) closeSheet();
    };
    sheet(`Add ${noun}`, form(submit, controls(), h("button.button.primary", "Add")));
  };
  return panel(
    title,
    live("ul.items", () => state.me.wishes[name].map(line)),
    button(".button", [icon("add"), `Add ${noun}`], ask),
  );
}

const breaks = () =>
  listPanel("Breaks", "breaks", {
    noun: "a break",
    describe: ({ since, until, minutes }) =>
      `${minutes} min between ${hoursAndMinutes(since)} and ${hoursAndMinutes(until)}`,
    controls: () =>
      h(
        ".fields",
        field("After", time("since", "18:00", { required: true })),
        field("Before", time("until", "20:00", { required: true })),
        field("Minutes", number("minutes", 45, 720, { required: true })),
      ),
    read: (values) => ({
      since: values.get("since"),
      until: values.get("until"),
      minutes: Number(values.get("minutes")),
    }),
  });

const appointments = () =>
  listPanel("Appointments", "appointments", {
    noun: "an appointment",
    describe: ({ title, start, end, room }) =>
      [title, `${shortDay(dateOf(start))} ${clock(start)}–${clock(end)}`, room].filter(Boolean).join(", "),
    controls: () => [
      field("What", h("input", { name: "title", maxlength: 100, required: true })),
      h(
        ".fields",
        field(
          "Day",
          select(
            state.event.days.map((day) => [day, shortDay(day)]),
            "",
            { name: "day" },
          ),
        ),
        field("From", time("since", "", { required: true })),
        field("Until", time("until", "", { required: true })),
      ),
      field("Where", select(roomOptions("Wherever I am"), "", { name: "room" })),
    ],
    read: (values) => Object.fromEntries(values),
  });

function stars() {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    const before = state.me.picks.length;
    if (file)
      await change(() => `Imported ${count(state.me.picks.length - before, "new pick")}.`, "POST", "me/stars", file);
    target.value = "";
  };
  return panel(
    "Stars from another app",
    field(
      "Import a file",
      h("input", { type: "file", onchange }),
      "A calendar (.ics) of starred items, or an export from EventFahrplan or Giggity. Each star becomes a like.",
    ),
  );
}
