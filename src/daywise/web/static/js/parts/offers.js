// What the planner offers for a stretch of the day. Each offer has been tried, and says what else it would change.

import { take } from "../actions/changes.js";
import { api, query } from "../core/api.js";
import { button, fill, h, shortened } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { closeSheet, sheet } from "../core/overlay.js";
import { span } from "../core/time.js";
import { loading } from "./basics.js";
import { row, rows } from "./showings.js";

/** What an offer would do, in the server's words. @param {Offer} offer */
export const effects = ({ lines }) =>
  h(
    "ul.effects",
    lines.map((line) => h("li", line)),
  );

/**
 * If the plan has changed since an offer was made, the server refuses it, and the sheet shows what is on offer now.
 * @param {{title: string, done: string, none: string}} words @param {Span} stretch @param {Visit} [replacing]
 */
function offerSheet({ title, done, none }, { start, end }, replacing) {
  const list = h("div");
  const choose = async (offer) => {
    list.inert = true;
    const isTaken = await take(offer, done);
    list.inert = false;
    if (!isTaken) load();
    else if (list.isConnected) closeSheet();
  };
  /** @param {Entry & Offer} offer */
  const line = (offer) => {
    const label = _("Choose: {title}", { title: offer.title });
    const controls = button(".button.small", _("Choose"), () => choose(offer), { "aria-label": label });
    const isPlain = offer.came.length <= 1 && offer.went.length <= (replacing ? 1 : 0) && !offer.moved.length;
    return row(offer, { controls, more: !isPlain && effects(offer) });
  };
  const draw = (offers) => {
    const fallback = offers.find((offer) => offer.showing === replacing?.fallback?.showing);
    const rest = offers.filter((offer) => offer !== fallback);
    return [
      fallback && [h("p.lead", _("Your fallback")), rows([fallback], line)],
      rest.length && [fallback && h("p.lead", _("Also within reach")), rows(rest, line)],
      !offers.length && h("p.muted", none),
    ];
  };
  const load = () => {
    const wanted = query({ since: start, until: end, replacing: replacing?.showing });
    fill(list, loading(api("GET", `me/alternatives?${wanted}`), draw));
  };
  load();
  sheet(title, list);
}

/** @param {Visit} visit */
export function swapSheet(visit) {
  const title = _("Instead of “{title}”", { title: shortened(visit.title) });
  offerSheet({ title, done: _("Swapped."), none: _("Nothing else fits at that time.") }, visit, visit);
}

/** @param {Span} stretch */
export function fillSheet(stretch) {
  const title = _("Free {hours}", { hours: span(stretch) });
  offerSheet({ title, done: _("Added."), none: _("Nothing fits this stretch. Enjoy the rest.") }, stretch);
}
