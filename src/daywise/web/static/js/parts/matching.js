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

/** @param {string} search @param {number} total @param {() => Promise<{entries: Entry[]}>} fetchMatches */
export function likeAllButton(search, total, fetchMatches) {
  const ask = () =>
    sheet(
      _("Like all that match"),
      loading(fetchMatches(), ({ entries }) => checklist(search, entries)),
    );
  return total > 1 && total <= MAX_MATCHES && button(".text", _("Like all…"), ask);
}

/** @param {string} search @param {Entry[]} entries */
function checklist(search, entries) {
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
  // Where some have the words in their title, the others only mention them, and start unticked.
  const words = search.toLowerCase().split(/\s+/);
  const isNamed = (title) => words.every((word) => title.toLowerCase().includes(word));
  const isAnyNamed = entries.some((entry) => isNamed(entry.title));
  const line = ([activity, title]) =>
    check(title, { name: "activity", value: activity, checked: !isAnyNamed || isNamed(title) });
  return form(submit, h("div", [...titles].map(line)), h(".footer", submitButton(".button.primary", _("Like these"))));
}
