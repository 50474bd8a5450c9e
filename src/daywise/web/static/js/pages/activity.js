// One activity: what it is, when it is on, what adding it would change, and what is like it.

import { take } from "../actions/changes.js";
import { DONE, setLevel } from "../actions/picks.js";
import { api, query } from "../core/api.js";
import { button, h, live, redraw } from "../core/dom.js";
import { _, capitalised, languageName, list, ngettext } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { isPast, isUnderWay, pickOf, state, visits } from "../core/state.js";
import { dayAndSpan, dayAndTime, length } from "../core/time.js";
import { badge, dotted, heading, loading, notice, outsideLink, panel, place, reason, tint } from "../parts/basics.js";
import { check } from "../parts/forms.js";
import { effects } from "../parts/offers.js";
import { admission, isAvailable, isPlanned, pickButton, row, rows, wentButton } from "../parts/showings.js";

/** @param {string} id */
export function activityPage(id) {
  const kept = Object.hasOwn(state.details, id) && state.details[id];
  /** @type {Promise<Schemas["ActivityPage"]>} */
  const fetched = api("GET", `activities/${encodeURIComponent(id)}`);
  const back = button(".text.back", [icon("back"), _("Back")], goBack);
  if (!kept) return [back, loading(fetched, (activity) => page(activity, fetched))];
  // What is kept on the device shows at once, however slow the network, and gives way if it is out of date.
  const shown = page(kept, fetched);
  fetched.then(
    ({ similar: _similar, ...current }) => {
      if (JSON.stringify(current) !== JSON.stringify(kept)) shown.replaceWith(page(current, fetched));
    },
    (error) => {
      if (!error.isTransient) shown.replaceWith(notice(error.message));
    },
  );
  return [back, shown];
}

function goBack() {
  if (history.length > 1) history.back();
  else location.hash = "#/browse";
}

/** @param {Activity} activity @param {Promise<Schemas["ActivityPage"]>} fetched */
function page(activity, fetched) {
  const { title, people, showings, link } = activity;
  document.title = dotted(title, state.event.title, "Daywise");
  const hasBegun = isUnderWay() && showings.some((showing) => isPast(showing.start));
  /** @type {Level[]} */
  const levels = ["like", "must", "skip"];
  const controls = () => [...levels.map((level) => pickButton(activity, level)), hasBegun && wentButton(activity)];
  const paragraphs = activity.description.split(/\n\s*\n/).filter(Boolean);
  const preview = previewOf(activity);
  const others = fetched.then(({ similar }) => similar).catch(() => []);
  return h(
    "article.activity.columns",
    tint(showings[0]),
    h(
      ".stack.top",
      heading(title, dotted(...activity.categories).replaceAll(" > ", " › ")),
      people.length && h("p.intro", list(people)),
      live(".controls.large", controls),
    ),
    h(
      ".stack.side",
      live(".panel.stack", () => times(activity)),
      live(".stack", () => state.me && (whyPlanned(activity) || preview())),
    ),
    h(
      ".stack",
      h(
        ".prose",
        { dir: "auto" },
        paragraphs.map((paragraph) => h("p", paragraph)),
      ),
      h(
        "p.meta",
        facts(activity).map((fact) => badge(fact)),
      ),
      link && h("p", outsideLink(link, _("On the event’s own site"))),
      loading(others, similarList),
    ),
  );
}

/** @param {Activity} activity */
function facts(activity) {
  const { block, language, recorded } = activity;
  const all = [
    block !== activity.categories[0] && block,
    activity.price === 0 && _("Free of charge"),
    ages(activity),
    activity.cohort && _("For {group}", { group: activity.cohort }),
    language && _("In {language}", { language: languageName(language) }),
    recorded != null && (recorded ? _("Recorded") : _("Not recorded")),
    ...activity.tags,
  ];
  return [...new Set(all)].filter(Boolean);
}

/** @param {Activity} activity */
function ages({ min_age: least, max_age: most }) {
  if (least && most) return _("Age {least} to {most}", { least, most });
  return most ? _("Up to age {most}", { most }) : least && _("Age {least}+", { least });
}

/** @param {Entry[]} entries */
const similarList = (entries) =>
  entries.length &&
  h(
    "section",
    h("h2.divider", _("Similar")),
    rows(entries, (entry) => row(entry, { withDay: true })),
  );

/** @param {Activity} activity */
function times(activity) {
  const { showings } = activity;
  const pick = pickOf(activity.activity);
  const level = pick?.level === "must" ? "must" : "like";
  /** @param {Entry} showing */
  const line = (showing) => {
    const when = dayAndSpan(showing);
    const isChosen = pick?.showing === showing.showing;
    const choose = () => setLevel(activity, level, { showing: isChosen ? "" : showing.showing, daily: false });
    const options = {
      "aria-pressed": isChosen,
      "aria-label": _("This one: {when}", { when }),
      "data-key": `showing ${showing.showing}`,
    };
    const meta = h(
      "p.meta",
      place(showing),
      showing.drop_in && _("Drop in for {length}", { length: length(showing.minutes) }),
      admission(showing),
      isPlanned(showing) && badge(_("In your plan"), ".good"),
    );
    return h(
      "li.spread",
      h("div", h("b", when), meta),
      showings.length > 1 && button(".chip", _("This one"), choose, options),
    );
  };
  const onchange = (event) => setLevel(activity, level, { showing: "", daily: event.target.checked });
  const isOnSeveralDays = new Set(showings.map((showing) => showing.day)).size > 1;
  const needsTicket = showings.some((showing) => !isAvailable(showing) && showing.state !== "cancelled");
  return [
    h(
      "h2",
      showings.length > 1 ? ngettext("{count} showing", "{count} showings", showings.length) : _("When and where"),
    ),
    h("ul.items", showings.map(line)),
    needsTicket &&
      h("p.muted", _("What is sold out or by invitation is never suggested. Pick it only if you have a place.")),
    isOnSeveralDays && check(_("I want this every day"), { checked: pick?.daily, onchange, "data-key": "daily" }),
  ];
}

/** @param {Activity} activity */
function whyPlanned({ activity }) {
  const visit = visits().find((one) => one.activity === activity);
  if (!visit) return null;
  const link = h("a.text", { href: `#/day/${visit.day}` }, _("See it in my day: {when}", { when: dayAndTime(visit) }));
  return panel(_("Why it is in your plan"), reason(visit.reason), h("p", link));
}

/** Gives a function that draws the panel. It asks the server once for each state of the plan. @param {Activity} activity */
function previewOf({ activity }) {
  let asked = null;
  /** @type {Schemas["Preview"] | Error | null} */
  let answer = null;
  const ask = async () => {
    const version = (asked = state.me.version);
    answer = null;
    const wanted = query({ activity, showing: pickOf(activity)?.showing });
    const found = await api("GET", `me/preview?${wanted}`).catch((error) => error);
    if (version === asked) answer = found;
    redraw();
  };
  const choose = async (offer, done) => {
    if (!(await take(offer, done)) && state.me) ask();
  };
  return () => {
    if (state.offline || pickOf(activity)?.level === "attended") return null;
    if (asked !== state.me.version) ask();
    if (!answer) return panel(_("If you add it"), h("p.muted", { "aria-busy": true }, _("Loading…")));
    if (answer instanceof Error) return panel(_("If you add it"), notice(answer.message));
    return panel(_("If you add it"), options(answer, choose, pickOf(activity)?.level === "must"));
  };
}

/**
 * What `isMust` already, but is out of the plan, comes back as a must-go if it can.
 * @param {Schemas["Preview"]} preview @param {(offer: Offer, done: string) => unknown} choose @param {boolean} isMust
 */
function options({ like, must, ways_out, conflict }, choose, isMust) {
  const option = (offer, label, done) =>
    h(
      "li.stack",
      effects(offer),
      offer.visit && !offer.went.length && !offer.moved.length && h("p.muted", _("Nothing has to give way.")),
      button(".button", label, () => choose(offer, done), { "data-offer": offer.offer }),
    );
  if (isMust && must) return h("ul.items", option(must, _("Add it as a must-go"), DONE.must));
  const isLikeEnough = Boolean(like?.visit);
  const isSame = isLikeEnough && must && String(like.lines) === String(must.lines);
  return [
    !must && h("p", capitalised(conflict) || _("It cannot be added to your plan.")),
    must && !isLikeEnough && h("p", _("A like is not enough.")),
    h(
      "ul.items",
      isLikeEnough && option(like, _("Add it as a like"), DONE.like),
      must && !isSame && option(must, _("Add it as a must-go"), DONE.must),
      ways_out.map((offer) => option(offer, offer.label, DONE.must)),
    ),
  ];
}
