// The questions that both the first visit and the settings ask.

import { _ } from "../core/i18n.js";
import { state } from "../core/state.js";
import { field, select } from "./forms.js";

const FULLNESS = [
  ["light", _("Light")],
  ["normal", _("Normal")],
  ["packed", _("Packed")],
];

/** @param {string | null} chosen */
export const fullnessField = (chosen) =>
  field(_("How full a day"), select(FULLNESS, chosen ?? "normal", { name: "fullness" }));

/** Nothing unless the event has cohorts. @param {string | null} chosen */
export function cohortField(chosen) {
  const { cohorts } = state.event;
  const options = [["", _("Go by my picks")], ...cohorts];
  return cohorts.length && field(_("Your group"), select(options, chosen, { name: "cohort" }));
}

/** The name under which the first visit's break is stored. It is shown in whichever language asks. */
export const LUNCH = "Lunch";
