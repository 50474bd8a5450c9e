// One activity: what it is, when it is on, what adding it would cost, and what is like it.

import { setLevel } from "../actions.js";
import { api, query } from "../api.js";
import { button, h, icon, live } from "../dom.js";
import {
  badge,
  check,
  heading,
  isPlanned,
  languageName,
  linkTo,
  loading,
  panel,
  pickButton,
  pickButtons,
  place,
  reason,
  row,
  tint,
} from "../parts.js";
import { isPast, isUnderWay, pickOf, state, visits } from "../state.js";
import { clock, dayOf, length, span } from "../time.js";

export function activityPage(id) {
  const kept = Object.hasOwn(state.details, id) && state.details[id];
  const fetched = api("GET", `activities/${encodeURIComponent(id)}`);
  const back = button(".text.back", [icon("back"), "Back"], goBack);
  if (!kept) return [back, loading(fetched, (activity) => page(activity, fetched))];
  // What is kept on the device shows at once, however slow the network, and gives way if it is out of date.
  const shown = page(kept, fetched);
  fetched.then(
    ({ similar, ...current }) => {
      if (JSON.stringify(current) !== JSON.stringify(kept)) shown.replaceWith(page(current, fetched));
    },
    (error) => {
      if (!error.isTransient) shown.replaceWith(h("p.notice", icon("alert"), error.message));
    },
  );
  return [back, shown];
}

function goBack() {
  if (history.length > 1) history.back();
  else location.hash = "#/browse";
}

function page(activity, fetched) {
  const { title, people, showings, link } = activity;
  document.title = `${title} · ${state.event.title} · Daywise`;
  const facts = [
    activity.block !== activity.categories[0] && activity.block,
    activity.price != null && (activity.price ? `Price: ${activity.price}` : "Free"),
    activity.min_age && `Age ${activity.min_age}+`,
    activity.language && `In ${languageName(activity.language)}`,
    activity.recorded != null && (activity.recorded ? "Recorded" : "Not recorded"),
    ...activity.tags,
  ];
  const paragraphs = activity.description.split(/\n\s*\n/).filter(Boolean);
  const hasBegun = isUnderWay() && showings.some((showing) => isPast(showing.start));
  const similar = ({ similar = [] }) =>
    similar.length &&
    h(
      "section",
      h("h2.divider", "Similar"),
      h(
        "ul.rows",
        similar.map((entry) => row(entry, { withDay: true })),
      ),
    );
  return h(
    "article.activity.columns",
    tint(showings[0]),
    h(
      ".stack.top",
      heading(title, activity.categories.join(" · ").replaceAll(" > ", " › ")),
      people.length && h("p.intro", people.join(", ")),
      live(".controls.large", () => [pickButtons(activity), hasBegun && pickButton(activity, "attended")]),
    ),
    h(
      ".stack.side",
      live(".panel.stack", () => times(activity)),
      live(".stack", () => state.me && effect(activity)),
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
        [...new Set(facts)].filter(Boolean).map((fact) => badge(fact)),
      ),
      link &&
        h(
          "p",
          h(
            "a.text",
            { href: link, target: "_blank", rel: "noopener noreferrer" },
            "On the event’s own site",
            icon("out"),
          ),
        ),
      loading(
        fetched.catch(() => ({})),
        similar,
      ),
    ),
  );
}

function times({ activity, showings }) {
  const pick = pickOf(activity);
  const level = pick?.level === "must" ? "must" : "like";
  const line = (showing) => {
    const when = `${dayOf(showing)}, ${span(showing)}`;
    const isChosen = pick?.start === showing.start;
    const choose = () => setLevel(activity, level, { start: isChosen ? null : showing.start, daily: false });
    return h(
      "li.spread",
      h(
        "div",
        h("b", when),
        h(
          "p.meta",
          place(showing.room),
          showing.drop_in && `Drop in for ${length(showing.minutes)}`,
          isPlanned(showing) && badge("In your plan", ".good"),
        ),
      ),
      showings.length > 1 &&
        button(".chip", "This one", choose, {
          "aria-pressed": isChosen,
          "aria-label": `This one: ${when}`,
          "data-key": `showing ${when} ${showing.room}`,
        }),
    );
  };
  const onchange = (event) => setLevel(activity, level, { start: null, daily: event.target.checked });
  return [
    h("h2", showings.length > 1 ? `${showings.length} showings` : "When and where"),
    h("ul.items", showings.map(line)),
    new Set(showings.map((showing) => showing.day)).size > 1 &&
      check("I want this every day", { checked: pick?.daily, onchange, "data-key": "daily" }),
  ];
}

let previewed = {}; // kept, so that a redraw does not ask the server again

function effect({ activity }) {
  const visit = visits().find((one) => one.activity === activity);
  if (visit)
    return panel(
      "Why it is in your plan",
      reason(visit.reason),
      h("p", h("a.text", { href: `#/day/${visit.day}` }, `See it in my day, ${dayOf(visit)} at ${clock(visit.start)}`)),
    );
  if (state.offline || pickOf(activity)?.level === "attended") return null;
  const key = `${state.me.version} ${activity}`;
  if (previewed.key !== key)
    previewed = { key, panel: panel("If you add it", loading(api("GET", `me/preview?${query({ activity })}`), cost)) };
  return previewed.panel;
}

function cost({ visit, displaced, like_is_enough, conflict }) {
  if (!visit) return h("p", conflict || "It cannot be added to your plan.");
  const item = (stop) => h("li", linkTo(stop), h("p.muted", `${dayOf(stop)}, ${span(stop)}`));
  return [
    h(
      "p",
      `${like_is_enough ? "A like" : "A like is not enough. A must-go"} puts it on ${dayOf(visit)}, ${span(visit)}, `,
      displaced.length ? "in place of:" : "and nothing has to give way.",
    ),
    displaced.length && h("ul.items", displaced.map(item)),
  ];
}
