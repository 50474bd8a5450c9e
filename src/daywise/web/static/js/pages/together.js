// A joint plan: one member proposes it, and the others join or leave it.

import { change, take } from "../actions/changes.js";
import { api } from "../core/api.js";
import { button, h, live } from "../core/dom.js";
import { _, ngettext, percent } from "../core/i18n.js";
import { loadProposals } from "../core/loading.js";
import { choice, sheet } from "../core/overlay.js";
import { state } from "../core/state.js";
import { badge, loading, panel } from "../parts/basics.js";
import { areTogether } from "../parts/itinerary.js";
import { effects } from "../parts/offers.js";
import { dayByDay } from "../parts/timeline.js";

/** @typedef {Schemas["JointPlanJson"]} Joint */

/** @param {number[]} friends */
export function proposalSheet(friends) {
  const propose = () => change(_("You are on the joint plan."), "POST", "me/joint", { friends });
  const share = ([name, kept]) => badge(_("{name} {share}", { name, share: percent(kept) }), ".good");
  /** @param {Schemas["Together"]} together */
  const draw = ({ visits, shares }) => [
    h("p", _("How much of their own best plan each keeps:")),
    h("p.meta", shares.map(share)),
    dayByDay(visits),
    h(
      "p.muted",
      _("Your friends see the proposal beside their own plan. Your own picks are kept for when you leave it."),
    ),
    visits.length && h(".footer", choice(".button.primary", _("Propose this plan"), propose)),
  ];
  sheet(_("A plan for all of you"), loading(api("POST", "me/together", { friends }), draw));
}

/** The proposals by or to the attendee. They are fetched again with each answer about the attendee's own state. */
export function jointPlans() {
  let asked = null;
  return live(".stack", () => {
    if (asked !== state.me) loadProposals();
    asked = state.me;
    return state.proposals.map(proposal);
  });
}

/** @param {Joint} joint */
function proposal(joint) {
  const member = ({ name, joined, you }) => {
    if (you) return joined && badge(_("You are in"), ".good");
    return joined ? badge(_("{name} is in", { name }), ".good") : badge(_("{name} has not joined", { name }));
  };
  const leave = () => change(_("You are back on your own plan."), "DELETE", "me/joint");
  const apart = joint.apart.length;
  const look = () => jointSheet(joint);
  // The offer is part of the button, so that a new one is drawn when only the offer has changed.
  const options = { "data-offer": joint.offer?.offer, "data-key": `joint ${joint.id}` };
  return panel(
    joint.mine ? _("Your joint plan") : _("{name} proposes a joint plan", { name: joint.proposer }),
    h("p.meta", joint.members.map(member)),
    apart &&
      h(
        "p.muted",
        ngettext("{count} of its visits does not work for you.", "{count} of its visits do not work for you.", apart),
      ),
    h(
      ".tiles",
      joint.joined
        ? button(".button", _("See it"), look, options)
        : button(".button.primary", _("See it and join"), look, options),
      joint.joined && button(".button.danger", joint.mine ? _("Withdraw it") : _("Leave it"), leave),
    ),
  );
}

/** @param {Joint} joint */
function jointSheet({ visits, apart, offer }) {
  const mark = (stop) => apart.some((other) => areTogether(other, stop)) && badge(_("Without you"), ".warn");
  const join = () => take(offer, _("You are on the joint plan."));
  sheet(
    _("A plan for all of you"),
    dayByDay(visits, mark),
    offer?.lines.length && panel(_("What changes for you"), effects(offer)),
    offer && h(".footer", choice(".button.primary", _("Join this plan"), join)),
  );
}
