// What the attendee must know before they rely on the plan.

import { attempt } from "../actions/changes.js";
import { button, h, redraw } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { exchange } from "../core/loading.js";
import { persist, state } from "../core/state.js";
import { dayAndSpan } from "../core/time.js";
import { activityAddress, notice, panel } from "./basics.js";

export const notices = () => [state.me.warnings.map(notice), changes(), state.proposals.map(invitation)];

/** @param {Schemas["JointPlanJson"]} joint */
function invitation({ id, proposer, mine, joined }) {
  if (mine || joined || state.putOff.includes(id)) return null;
  const putOff = () => {
    persist({ putOff: [...state.putOff, id] });
    redraw();
  };
  const look = h("a.button.primary", { href: "#/friends" }, _("See it"));
  const title = _("{name} proposes a joint plan", { name: proposer });
  return panel(title, h(".tiles", look, button(".button.quiet", _("Not now"), putOff)));
}

/** What revisions of the programme did to the plan, until the attendee has seen it. */
function changes() {
  const { changes, stand_ins } = state.me;
  if (!changes.length) return null;
  const dismiss = () => attempt(() => exchange("DELETE", "me/changes"));
  const item = (one) => {
    const isBack = one.kind === "reopened" || one.kind === "restored";
    const way = isBack && !one.now && h("a.text", { href: activityAddress(one) }, _("See what going would change"));
    return h("li", h("b", one.title), h("p", one.text), way);
  };
  const standIn = (stop) =>
    h("li", h("b", stop.title), h("p", _("New in your plan: {when}.", { when: dayAndSpan(stop) })));
  return h(
    "section.panel.alert.stack",
    h("h2", icon("alert"), _("The programme has changed")),
    h("ul.items", changes.map(item), stand_ins.map(standIn)),
    button(".button", _("Got it"), dismiss),
  );
}
