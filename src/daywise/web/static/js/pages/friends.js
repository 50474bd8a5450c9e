// Sharing a plan, following friends' plans, and planning together.

import { attempt, changeSettings, sendPicks, signUp } from "../actions.js";
import { api } from "../api.js";
import { button, h, live, redraw } from "../dom.js";
import { linkControls, showLink } from "../links.js";
import { choice, sheet } from "../overlay.js";
import {
  badge,
  check,
  dayHeading,
  dayTabs,
  defaultDay,
  empty,
  field,
  form,
  heading,
  loading,
  panel,
} from "../parts.js";
import { isOver, isUnderWay, persist, pickOf, state, visits } from "../state.js";
import { areTogether, plainTimeline } from "../timeline.js";

const meToo = (visit) => visits().some((own) => areTogether(own, visit)) && badge("You too", ".good");

function byDay(stops, extra) {
  const days = [...new Set(stops.map((stop) => stop.day))];
  const stopsOn = (day) => stops.filter((stop) => stop.day === day);
  return days.map((day) => h("section", dayHeading(day), plainTimeline(stopsOn(day), extra)));
}

/** Without a network, the friends' plans as last seen stay. */
export async function loadFriends() {
  const friends = await api("GET", "me/friends").catch(() => null);
  if (!friends || !state.me) return;
  persist({ friends });
  redraw();
}

export function friendsPage(wanted) {
  const day = state.event.days.includes(wanted) ? wanted : defaultDay();
  const rename = (values) => changeSettings(() => ({ name: values.get("name") }));
  const name = h("input", { name: "name", value: state.me.name, maxlength: 100, autocomplete: "given-name" });
  const sharing = panel(
    "Share your plan",
    h(
      "p.muted",
      "Whoever has the link sees where you will be and when. Your picks, reasons and appointments stay private.",
    ),
    form(rename, h(".inline", field("Your name, as friends see it", name), h("button.button", "Save"))),
    linkControls("share", "share link", (link) => showLink("Share link", link)),
  );
  loadFriends();
  return [
    heading("Friends"),
    h(
      ".columns",
      h(
        ".stack",
        live(".stack", following),
        live(".stack", () => whereabouts(day)),
      ),
      sharing,
    ),
  ];
}

function whereabouts(day) {
  if (!state.friends.length)
    return empty(
      "Better together",
      h("p", "Open a friend’s share link to see where they will be, and to plan a day that suits you both."),
    );
  const stops = [];
  for (const { name, visits } of state.friends) {
    for (const visit of visits.filter((one) => one.day === day && !isOver(one))) {
      const known = stops.find((stop) => areTogether(stop, visit));
      if (known) known.names.push(name);
      else stops.push({ ...visit, names: [name] });
    }
  }
  stops.sort((a, b) => Date.parse(a.start) - Date.parse(b.start));
  return [
    dayTabs(day, (other) => `#/friends/${other}`),
    h("h2.summary", "Where they will be"),
    stops.length
      ? plainTimeline(stops, (stop) => [stop.names.map((name) => badge(name)), meToo(stop)])
      : h("p.muted", `They have nothing ${isUnderWay() ? "more " : ""}planned on this day.`),
  ];
}

function following() {
  const unfollow = ({ id }) => attempt(() => api("DELETE", `me/friends/${id}`).then(loadFriends));
  const item = (friend) =>
    h(
      "li.spread",
      check(friend.name, { name: "friend", value: friend.id, checked: true }),
      button(".text", "Unfollow", () => unfollow(friend), { "aria-label": `Unfollow ${friend.name}` }),
    );
  const submit = (values) => values.has("friend") && together(values.getAll("friend").map(Number));
  return (
    state.friends.length &&
    panel(
      "You follow",
      form(
        submit,
        h("ul.items", state.friends.map(item)),
        h("button.button.primary", { "data-key": "together" }, "Plan together"),
      ),
    )
  );
}

function together(friends) {
  const adopt = (joint) => {
    const fresh = joint.filter((visit) => pickOf(visit.activity)?.level !== "must" && !pickOf(visit.activity)?.daily);
    sendPicks(
      fresh.map(({ activity, opens }) => ({ activity, level: "like", start: opens })),
      "Added as likes.",
    );
  };
  const draw = ({ visits: joint, shares }) => [
    h("p", "How much of their own best plan each keeps:"),
    h(
      "p.meta",
      shares.map(([name, share]) => badge(`${name} ${Math.round(100 * share)}%`, ".good")),
    ),
    byDay(joint),
    h("p.muted", "This changes only your own plan. Share it, and your friends can follow."),
    joint.length &&
      h(
        ".footer",
        choice(".button.primary", "Like all of these", () => adopt(joint)),
      ),
  ];
  sheet("A plan for all of you", loading(api("POST", "me/together", { friends }), draw));
}

export function sharedPage(token) {
  const follow = () =>
    attempt(async () => {
      if (!state.me) await signUp();
      await api("POST", "me/friends", { token });
      location.hash = "#/friends";
    });
  const draw = ({ name, visits: theirs }) => [
    h(
      ".spread",
      heading(`${name}’s plan`, "Shared with you"),
      state.links.share?.token !== token && button(".button.primary", "Follow", follow),
    ),
    h(".stack.narrow", theirs.length ? byDay(theirs, meToo) : h("p.muted", "Nothing is planned yet.")),
  ];
  return loading(api("POST", "shared", { token }), draw);
}
