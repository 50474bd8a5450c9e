// Sharing a plan, and following friends' plans.

import { attempt, changeSettings, signUp } from "../actions/changes.js";
import { api } from "../core/api.js";
import { button, h, live } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { loadFriends } from "../core/loading.js";
import { isOver, state, visits } from "../core/state.js";
import { byStart } from "../core/time.js";
import { badge, dayTabs, defaultDay, empty, heading, loading, panel } from "../parts/basics.js";
import { Invalid, check, field, form, input, submitButton } from "../parts/forms.js";
import { areTogether } from "../parts/itinerary.js";
import { linkControls, showLink } from "../parts/links.js";
import { dayByDay, plainTimeline } from "../parts/timeline.js";
import { jointPlans, proposalSheet } from "./together.js";

/** @param {Stop} stop */
const meToo = (stop) => visits().some((own) => areTogether(own, stop)) && badge(_("You too"), ".good");

/** @param {string} wanted */
export function friendsPage(wanted) {
  const day = state.event.days.includes(wanted) ? wanted : defaultDay();
  loadFriends();
  const others = h(
    ".stack",
    jointPlans(),
    live(".stack", following),
    live(".stack", () => whereabouts(day)),
  );
  return [heading(_("Friends")), h(".columns", others, sharing())];
}

function sharing() {
  const rename = (values) => changeSettings(() => ({ name: values.get("name") }));
  const nameForm = () => {
    const name = input({ name: "name", value: state.me.name, maxlength: 100, autocomplete: "given-name" });
    return form(
      rename,
      h(".inline", field(_("Your name, as friends see it"), name), submitButton(".button", _("Save"))),
    );
  };
  const words = {
    make: _("Make a share link"),
    revoke: _("Revoke the share link"),
    elsewhere: _("A link from another device is still valid."),
  };
  return panel(
    _("Share your plan"),
    h(
      "p.muted",
      _("Whoever has the link sees where you will be and when. Your picks, reasons and appointments stay private."),
    ),
    live("div", nameForm),
    linkControls("share", words, (link) => showLink(_("Share link"), link)),
  );
}

/** @param {string} day */
function whereabouts(day) {
  if (!state.friends.length) {
    const how = _("Open a friend’s share link to see where they will be, and to plan a day that suits you both.");
    return empty(_("Better together"), h("p", how));
  }
  const stops = [];
  for (const friend of state.friends) {
    for (const visit of friend.visits.filter((one) => one.day === day && !isOver(one))) {
      const known = stops.find((stop) => areTogether(stop, visit));
      if (known) known.names.push(friend.name);
      else stops.push({ ...visit, names: [friend.name] });
    }
  }
  const who = (stop) => [stop.names.map((name) => badge(name)), meToo(stop)];
  return [
    dayTabs(day, (other) => `#/friends/${other}`),
    h("h2.summary", _("Where they will be")),
    stops.length ? plainTimeline(stops.sort(byStart), who) : h("p.muted", _("They have nothing ahead on this day.")),
  ];
}

function following() {
  if (!state.friends.length) return null;
  const line = ({ id, name }) => {
    const unfollow = () => attempt(() => api("DELETE", `me/friends/${id}`).then(loadFriends));
    return h(
      "li.spread",
      check(name, { name: "friend", value: id, checked: true }),
      button(".text", _("Unfollow"), unfollow, { "aria-label": _("Unfollow {name}", { name }) }),
    );
  };
  const submit = (values) => {
    if (!values.has("friend")) throw new Invalid(_("Tick at least one."));
    proposalSheet(values.getAll("friend").map(Number));
  };
  const list = h("ul.items", state.friends.map(line));
  return panel(_("You follow"), form(submit, list, submitButton(".button.primary", _("Plan together"))));
}

/** @param {string} token */
export function sharedPage(token) {
  const follow = () =>
    attempt(async () => {
      if (!state.me) await signUp();
      await api("POST", "me/friends", { token });
      location.hash = "#/friends";
    });
  /** @param {Schemas["Friend"]} friend */
  const draw = ({ name, visits: theirs }) => [
    h(
      ".spread",
      heading(_("{name}’s plan", { name }), _("Shared with you")),
      state.links.share?.token !== token && button(".button.primary", _("Follow"), follow),
    ),
    h(".stack.narrow", theirs.length ? dayByDay(theirs, meToo) : h("p.muted", _("Nothing is planned yet."))),
  ];
  return loading(api("POST", "shared", { token }), draw);
}
