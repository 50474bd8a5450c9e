// From a link to a plan in three steps. Nothing is stored until the last one.

import { attempt, signUp } from "../actions.js";
import { api } from "../api.js";
import { button, count, fill, h, icon, live, redraw } from "../dom.js";
import { check, field, form, heading, loading, pickButton, row, select } from "../parts.js";
import { state } from "../state.js";
import { shortDay } from "../time.js";

const MAX_INTEREST_LENGTH = 100; // the server's limit

export function welcomePage() {
  const answers = { interests: [...(state.me?.interests ?? [])], levels: new Map() };
  const page = h(".welcome.stack");
  const steps = [interestsStep, reactionsStep, hoursStep];
  const go = (k) => {
    const progress = h(
      "p.steps",
      steps.map((_, n) => h(n <= k ? "i.done" : "i")),
      `Step ${k + 1} of ${steps.length}`,
    );
    const back = k > 0 && button(".button", "Back", () => go(k - 1));
    fill(
      page,
      progress,
      steps[k](answers, back, () => go(k + 1)),
    );
    if (page.isConnected) {
      scrollTo(0, 0);
      page.closest("main").focus({ preventScroll: true });
    }
  };
  go(0);
  return page;
}

/** Topics to tap and a box to type in. `chosen` gives the current list, and `choose` takes an edit of it. */
export function interestPicker(chosen, choose) {
  const toggle = (text) =>
    choose((list) => (list.includes(text) ? list.filter((other) => other !== text) : [...list, text]));
  const chip = (text) =>
    button(".chip", text.replace(" > ", " › "), () => toggle(text), {
      "aria-pressed": chosen().includes(text),
      "data-key": `topic ${text}`,
    });
  const input = h("input", {
    name: "interest",
    maxlength: MAX_INTEREST_LENGTH,
    autocomplete: "off",
    enterkeyhint: "done",
    placeholder: "Type a subject or a name",
    "aria-label": "An interest",
  });
  const add = () => {
    const typed = input.value
      .split(",")
      .map((text) => text.trim())
      .filter(Boolean);
    input.value = "";
    if (typed.length) choose((list) => [...new Set([...list, ...typed])]);
  };
  const topics = state.event.topics.filter((topic) => topic.length <= MAX_INTEREST_LENGTH);
  const typedIn = () => chosen().filter((text) => !topics.includes(text));
  const element = h(
    ".stack",
    form(add, h(".inline", input, h("button.button", icon("add"), "Add"))),
    live(".chips", () => [...typedIn(), ...topics].map(chip)),
  );
  return { element, add };
}

function interestsStep(answers, _, next) {
  const { activities, days } = state.event;
  const picker = interestPicker(
    () => answers.interests,
    (edit) => {
      answers.interests = edit(answers.interests);
      redraw();
    },
  );
  const finish = () => {
    picker.add(); // what was typed but not yet added
    next();
  };
  return [
    heading("What are you here for?"),
    h(
      "p.intro",
      `${count(activities, "thing")} to do in ${count(days.length, "day")}. Pick a few interests, and get a day that you can really walk. No account needed.`,
    ),
    picker.element,
    h(".footer", h("a.button.quiet", { href: "#/browse" }, "Just browse"), button(".button.primary", "Next", finish)),
  ];
}

function reactionsStep({ interests, levels }, back, next) {
  const toggle = (entry, level) => {
    const pressed = levels.get(entry.activity) === level;
    return pickButton(entry, level, pressed, () => {
      levels.set(entry.activity, pressed ? null : level);
      redraw();
    });
  };
  const starter = (entry) =>
    row(entry, {
      withDay: true,
      linked: false,
      controls: live(".controls.compact", () => [toggle(entry, "skip"), toggle(entry, "like")]),
    });
  const starters = api("GET", `starters?${new URLSearchParams(interests.map((text) => ["interest", text]))}`);
  return [
    heading("Any of these?"),
    h("p.intro", "Like or skip a few. Each one sharpens your plan."),
    loading(starters, (entries) => h("section", h("h2.unseen", "Suggestions"), h("ul.rows", entries.map(starter)))),
    h(".footer", back, button(".button.primary", "Next", next)),
  ];
}

function hoursStep({ interests, levels }, back) {
  const { days } = state.event;
  const [opens, closes] = state.event.hours;
  const time = (name, value) => h("input", { type: "time", name, value, required: true });
  const submit = async (values, element) => {
    const since = values.get("since");
    const until = values.get("until");
    const coming = values.getAll("day");
    const wishes = {
      days: coming.length < days.length ? coming : [],
      hours: since === opens && until === closes ? [] : [{ since, until }],
      breaks: values.has("lunch")
        ? [{ since: values.get("from"), until: values.get("to"), minutes: Number(values.get("minutes")) }]
        : [],
    };
    const picks = [...levels].map(([activity, level]) => ({ activity, level }));
    element.inert = true;
    await attempt(async () => {
      await signUp({ interests, picks, wishes });
      location.hash = "#/day";
    });
    element.inert = false;
  };
  const lengths = [30, 45, 60, 90].map((minutes) => [minutes, `${minutes} min`]);
  return [
    heading("When are you there?"),
    h("p.intro", `All times are the event’s own (${state.event.timezone.replaceAll("_", " ")}).`),
    form(
      submit,
      h(
        ".panel.stack",
        days.length > 1 &&
          h(
            "fieldset",
            h("legend", "Days"),
            h(
              ".checks",
              days.map((day) => check(shortDay(day), { name: "day", value: day, checked: true })),
            ),
          ),
        h(".fields", field("From", time("since", opens)), field("Until", time("until", closes))),
      ),
      h(
        ".panel.stack",
        h(
          ".inline",
          check("Keep time for lunch", { name: "lunch", checked: true }),
          select(lengths, 45, { name: "minutes", "aria-label": "Length of lunch" }),
        ),
        h(".fields", field("After", time("from", "12:00")), field("Before", time("to", "14:00"))),
      ),
      h(".footer", back, h("button.button.primary", "Plan my day")),
    ),
  ];
}
