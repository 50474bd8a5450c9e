// From a link to a plan in three steps. The answers stay on the device until the last one.

import { attempt, signUp } from "../actions/changes.js";
import { api } from "../core/api.js";
import { button, h, live, redraw } from "../core/dom.js";
import { _, ngettext } from "../core/i18n.js";
import { persist, state } from "../core/state.js";
import { length, shortDay } from "../core/time.js";
import { deletionNote, heading, loading } from "../parts/basics.js";
import { check, checkOrder, chosenDays, field, form, select, submitButton, timeInput } from "../parts/forms.js";
import { interestPicker } from "../parts/interests.js";
import { eventLinks, welcomeText } from "../parts/look.js";
import { pickButton, row, rows } from "../parts/showings.js";
import { LUNCH, cohortField, fullnessField } from "../parts/wishes.js";

const STEPS = [interestsStep, reactionsStep, hoursStep];
const LUNCH_MINUTES = [30, 45, 60, 90];

/** @returns {Answers} */
const answers = () => ({ interests: state.me?.interests ?? [], levels: {}, fields: null, ...state.answers });

/** @param {Partial<Answers>} given */
function answer(given) {
  persist({ answers: { ...answers(), ...given } });
  redraw();
}

/** Each step has an address, so that the browser's Back goes to the one before. @param {string} wanted */
export function welcomePage(wanted) {
  const step = STEPS[Number(wanted) - 1] ? Number(wanted) : 1;
  const bars = STEPS.map((_step, k) => h(k < step ? "i.done" : "i"));
  const progress = h("p.steps", bars, _("Step {step} of {steps}", { step, steps: STEPS.length }));
  return h(".welcome.stack", progress, STEPS[step - 1]());
}

const goTo = (step) => () => {
  location.hash = `#/welcome/${step}`;
};

function interestsStep() {
  const { activities, days } = state.event;
  const picker = interestPicker(
    () => answers().interests,
    (edit) => answer({ interests: edit(answers().interests) }),
  );
  const finish = async () => {
    if (await picker.add()) goTo(2)(); // what was typed but not yet added
  };
  const size = ngettext(
    "{activities} things to do in {count} day.",
    "{activities} things to do in {count} days.",
    days.length,
    { activities },
  );
  return [
    welcomeText(),
    heading(_("What are you here for?")),
    h("p.intro", size, " ", _("Pick a few interests, and get a day that you can really walk. No account needed.")),
    deletionNote(),
    picker.element,
    !state.me && h("p", h("a.text", { href: "#/recover" }, _("I have a plan already"))),
    eventLinks(),
    h(
      ".footer",
      h("a.button.quiet", { href: "#/browse" }, _("Just browse")),
      button(".button.primary", _("Next"), finish),
    ),
  ];
}

function reactionsStep() {
  const toggle = (entry, level) => {
    const pressed = answers().levels[entry.activity] === level;
    const act = () => answer({ levels: { ...answers().levels, [entry.activity]: pressed ? null : level } });
    return pickButton(entry, level, { pressed, act });
  };
  const starter = (entry) => {
    const controls = live(".controls.compact", () => [toggle(entry, "skip"), toggle(entry, "like")]);
    return row(entry, { timed: false, linked: false, controls });
  };
  const starters = api("GET", `starters?${new URLSearchParams(answers().interests.map((text) => ["interest", text]))}`);
  return [
    heading(_("Any of these?")),
    h("p.intro", _("Like or skip a few. Each one sharpens your plan.")),
    loading(starters, (entries) => h("section", h("h2.unseen", _("Suggestions")), rows(entries, starter))),
    h(".footer", button(".button", _("Back"), goTo(1)), button(".button.primary", _("Next"), goTo(3))),
  ];
}

function hoursStep() {
  const { days, timezone } = state.event;
  const [opens, closes] = state.event.hours;
  const usual = { since: opens, until: closes, lunch: "on", from: "12:00", to: "14:00", minutes: "45" };
  const given = new URLSearchParams(answers().fields ?? [...Object.entries(usual), ...days.map((day) => ["day", day])]);
  const time = (label, name) => field(label, timeInput(name, given.get(name), { required: true }));
  const dayCheck = (day) =>
    check(shortDay(day), { name: "day", value: day, checked: given.getAll("day").includes(day) });
  const lengths = LUNCH_MINUTES.map((minutes) => [String(minutes), length(minutes)]);
  const element = form(
    plan,
    h(
      ".panel.stack",
      days.length > 1 && h("fieldset", h("legend", _("Days")), h(".checks", days.map(dayCheck))),
      h(".fields", time(_("From"), "since"), time(_("Until"), "until")),
      h(".fields", fullnessField(given.get("fullness")), cohortField(given.get("cohort"))),
    ),
    h(
      ".panel.stack",
      h(
        ".inline",
        check(_("Keep time for lunch"), { name: "lunch", checked: given.has("lunch") }),
        select(lengths, given.get("minutes"), { name: "minutes", "aria-label": _("Length of lunch") }),
      ),
      h(".fields", time(_("After"), "from"), time(_("Before"), "to")),
    ),
    h(".footer", button(".button", _("Back"), goTo(2)), submitButton(".button.primary", _("Plan my day"))),
  );
  element.addEventListener("input", () => answer({ fields: /** @type {string[][]} */ ([...new FormData(element)]) }));
  return [
    heading(_("When are you there?")),
    h("p.intro", _("All times are the event’s own ({zone}).", { zone: timezone.replaceAll("_", " ") })),
    element,
  ];
}

/** @param {FormData} values */
async function plan(values) {
  const { days } = state.event;
  const [opens, closes] = state.event.hours;
  const { since, until, lunch, from, to, minutes, fullness, cohort } = /** @type {Fields} */ (
    Object.fromEntries(values)
  );
  const isAllDay = since === opens && until === closes;
  if (!isAllDay) checkOrder(since, until);
  if (lunch) checkOrder(from, to);
  const wishes = {
    days: days.length > 1 ? chosenDays(/** @type {string[]} */ (values.getAll("day"))) : [],
    hours: isAllDay ? [] : [{ since, until }],
    breaks: lunch ? [{ name: LUNCH, since: from, until: to, minutes: Number(minutes) }] : [],
    fullness,
    cohort,
  };
  const { interests, levels } = answers();
  const picks = Object.entries(levels).map(([activity, level]) => ({ activity, level }));
  await attempt(async () => {
    await signUp({ interests, picks: picks.filter((pick) => pick.level), wishes });
    persist({ answers: null });
    location.hash = "#/day";
  });
}
