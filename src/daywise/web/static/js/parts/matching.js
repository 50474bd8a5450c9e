// Liking all that a search has found, such as every concert of one series.

import { sendPicks } from "../actions/picks.js";
import { button, h } from "../core/dom.js";
import { _, ngettext } from "../core/i18n.js";
import { closeSheet, sheet } from "../core/overlay.js";
import { pickOf, state } from "../core/state.js";
import { loading } from "./basics.js";
import { Invalid, check, form, submitButton } from "./forms.js";
import { isAvailable } from "./showings.js";

const MAX_MATCHES = 200; // showings; more is no list that anyone would look through

/** @param {number} total @param {() => Promise<{entries: Entry[]}>} fetchMatches */
export function likeAllButton(total, fetchMatches) {
  const ask = () => sheet(_("Like all that match"), loading(fetchMatches(), checklist));
  return total > 1 && total <= MAX_MATCHES && button(".text", _("Like all…"), ask);
}

/** @param {{entries: Entry[]}} found */
function checklist({ entries }) {
  const cohort = state.me?.wishes.cohort;
  const isForOthers = (entry) => cohort && entry.cohort && entry.cohort !== cohort;
  const open = entries.filter((entry) => isAvailable(entry) && !isForOthers(entry) && !pickOf(entry.activity)?.level);
  const titles = new Map(open.map((entry) => [entry.activity, entry.title]));
  if (!titles.size) return h("p.muted", _("You have picked all of these already, or they are not open to you."));
  const submit = (values) => {
    const picks = values
      .getAll("activity")
      .map((activity) => ({ activity, title: titles.get(activity), level: "like" }));
    if (!picks.length) throw new Invalid(_("Tick at least one."));
    closeSheet();
    sendPicks(picks, ngettext("Liked {count} activity.", "Liked {count} activities.", picks.length));
  };
  const line = ([activity, title]) => check(title, { name: "activity", value: activity, checked: true });
  return form(submit, h("div", [...titles].map(line)), h(".footer", submitButton(".button.primary", _("Like these"))));
}
