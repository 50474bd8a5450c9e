// The wishes that are lists: breaks and appointments.

import { changeSettings } from "../../actions/changes.js";
import { button, h, live } from "../../core/dom.js";
import { _, list } from "../../core/i18n.js";
import { icon } from "../../core/icons.js";
import { closeSheet, sheet } from "../../core/overlay.js";
import { state } from "../../core/state.js";
import { dateOf, dayAndSpan, length, shortDay, wallClock } from "../../core/time.js";
import { defaultDay, dotted, panel } from "../../parts/basics.js";
import {
  checkOrder,
  field,
  form,
  input,
  numberInput,
  roomOptions,
  select,
  submitButton,
  timeInput,
} from "../../parts/forms.js";
import { LUNCH } from "../../parts/wishes.js";

const REQUIRED = { required: true };
const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Its items, each with a way to remove it, and a sheet that adds one. */
function listPanel(name, { title, adding, describe, controls, read }) {
  const edit = (how) => changeSettings((me) => ({ wishes: { [name]: how(me.wishes[name]) } }));
  const line = (item) => {
    const remove = () => edit((items) => items.filter((other) => !isSame(other, item)));
    const label = _("Remove: {title}", { title: describe(item) });
    return h("li.spread", h("span", describe(item)), button(".text", _("Remove"), remove, { "aria-label": label }));
  };
  const submit = async (values) => {
    const given = Object.fromEntries(values);
    checkOrder(given.since, given.until);
    if (await edit((items) => [...items, read(given)])) closeSheet();
  };
  const ask = () => sheet(adding, form(submit, controls(), submitButton(".button.primary", _("Add"))));
  return panel(
    title,
    live("ul.items", () => state.me.wishes[name].map(line)),
    button(".button", [icon("add"), adding], ask),
  );
}

/** @param {Wishes["breaks"][number]} rest */
function describeBreak({ name, since, until, minutes, except_days }) {
  const values = { length: length(minutes), since: wallClock(since), until: wallClock(until) };
  const exceptions = except_days?.length && _("not on {days}", { days: list(except_days.map(shortDay)) });
  return dotted(name === LUNCH ? _("Lunch") : name, _("{length} between {since} and {until}", values), exceptions);
}

export const breaksPanel = () =>
  listPanel("breaks", {
    title: _("Breaks"),
    adding: _("Add a break"),
    describe: describeBreak,
    controls: () => [
      field(_("Name"), input({ name: "name", maxlength: 100, placeholder: _("Dinner, a nap, a call home") })),
      h(
        ".fields",
        field(_("After"), timeInput("since", "18:00", REQUIRED)),
        field(_("Before"), timeInput("until", "20:00", REQUIRED)),
        field(_("Minutes"), numberInput("minutes", 45, 720, { ...REQUIRED, min: 1 })),
      ),
    ],
    read: (given) => ({ ...given, minutes: Number(given.minutes) }),
  });

function appointmentControls() {
  const days = state.event.days.map((day) => [day, shortDay(day)]);
  return [
    field(_("What"), input({ name: "title", maxlength: 100, required: true })),
    field(_("Day"), select(days, defaultDay(), { name: "day" })),
    h(
      ".fields",
      field(_("From"), timeInput("since", "", REQUIRED)),
      field(_("Until"), timeInput("until", "", REQUIRED)),
    ),
    field(_("Where"), select(roomOptions(_("Wherever I am")), "", { name: "room" })),
  ];
}

export const appointmentsPanel = () =>
  listPanel("appointments", {
    title: _("Appointments"),
    adding: _("Add an appointment"),
    describe: ({ title, start, end, room }) => dotted(title, dayAndSpan({ day: dateOf(start), start, end }), room),
    controls: appointmentControls,
    read: (given) => given,
  });
