// The programme: searched, filtered, ranked, or as a grid. The server does the work, a page at a time.

import { ApiError, api, query } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { _, ngettext } from "../core/i18n.js";
import { icon } from "../core/icons.js";
import { isUnderWay, state } from "../core/state.js";
import { dayHeading, dayTabs, defaultDay, empty, heading } from "../parts/basics.js";
import { roomOptions, select } from "../parts/forms.js";
import { grid } from "../parts/grid.js";
import { likeAllButton } from "../parts/matching.js";
import { row, rows } from "../parts/showings.js";

const VIEWS = { "": _("By time"), "for-you": _("For you"), grid: _("Grid") };
const FILTERS = ["q", "day", "category", "room", "view", "past"];
const TYPING_PAUSE_MS = 180;
const LIST_PAGE = 40;
const MAX_PAGE = 500; // the most that the server gives

/**
 * @typedef {Record<string, string>} Filters
 * @typedef {object} Results
 * @property {Entry[]} entries
 * @property {number} total
 * @property {number} reach How far down the server's list they go.
 */

/** @type {Results} */
const NONE = { entries: [], total: 0, reach: 0 };
/** What was last shown, so that coming back from an activity finds the same place. */
let last = { address: "", results: NONE, position: {} };

/** @param {Filters} filters @returns {Promise<Schemas["Listing"]>} */
function fetchPage({ view, past, ...rest }, offset, limit) {
  const order = view === "grid" ? "room" : view;
  return api("GET", `showings?${query({ ...rest, order, upcoming: view !== "grid" && !past, offset, limit })}`);
}

/** @param {Filters} filters @returns {Promise<Results>} */
async function fetchAll(filters) {
  const { total, entries } = await fetchPage(filters, 0, MAX_PAGE);
  const further = [];
  for (let offset = MAX_PAGE; offset < total; offset += MAX_PAGE) further.push(fetchPage(filters, offset, MAX_PAGE));
  for (const page of await Promise.all(further)) entries.push(...page.entries);
  return { entries, total, reach: total };
}

/**
 * Likes and the clock reorder the server's list, so what is known is fetched again, and only the rest is added.
 * @param {Filters} filters @param {Results} known @returns {Promise<Results>}
 */
async function fetchMore(filters, known) {
  const reach = known.reach + LIST_PAGE;
  const limit = Math.min(reach, MAX_PAGE);
  const { total, entries } = await fetchPage(filters, reach - limit, limit);
  const identity = (entry) => (filters.view === "for-you" ? entry.activity : entry.showing);
  const shown = new Set(known.entries.map(identity));
  return { entries: [...known.entries, ...entries.filter((entry) => !shown.has(identity(entry)))], total, reach };
}

/** @param {string} _argument @param {URLSearchParams} search */
export function browsePage(_argument, search) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, search.get(name) ?? ""]));
  if (!Object.hasOwn(VIEWS, filters.view)) filters.view = "";
  const isGrid = filters.view === "grid";
  if (isGrid) filters.day ||= defaultDay();
  const address = (changed) => `#/browse?${query({ ...filters, ...changed })}`;
  const tabs = h(".spread.wrap");
  const shown = h(".stack");
  const status = h("span", { role: "status" });
  const tally = h("p.tally.spread", status);
  let latest = 0; // only the answer to the latest request is shown
  let timer;

  const drawTabs = () => {
    const days = dayTabs(filters.day, (day) => address({ day }), { all: !isGrid });
    fill(tabs, viewTabs(filters.view, address), days);
  };

  const load = async (known = NONE) => {
    const ticket = ++latest;
    shown.ariaBusy = true;
    try {
      const results = await (isGrid ? fetchAll(filters) : fetchMore(filters, known));
      if (ticket !== latest) return;
      last = { address: address(), results, position: {} };
      draw();
      if (known.entries.length) shown.querySelectorAll("h3 a")[known.entries.length]?.focus({ preventScroll: true });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const explanation = failure(error, () => load(known));
      if (ticket === latest) fill(shown, known.entries.length && list(known.entries, filters), explanation);
    } finally {
      if (ticket === latest) shown.ariaBusy = null;
    }
  };

  const draw = () => {
    const { results, position } = last;
    const left = results.total - results.reach;
    const more = left > 0 && button(".button.more", _("Show more ({left} left)", { left }), () => load(results));
    fill(status, counted(results.total, filters.view));
    const likeAll = filters.q && likeAllButton(filters.q, results.total, () => fetchAll(filters));
    fill(tally, status, likeAll, isUnderWay() && !isGrid && pastSwitch(filters.past, address));
    if (!results.entries.length)
      fill(shown, empty(_("Nothing matches"), h("p", _("Try fewer words, or another day."))));
    else fill(shown, isGrid ? grid(results.entries, position) : list(results.entries, filters), more);
  };

  const refine = (name, value, pause = 0) => {
    filters[name] = value;
    history.replaceState(null, "", address());
    drawTabs();
    clearTimeout(timer);
    timer = setTimeout(load, pause);
  };

  drawTabs();
  if (history.state?.scrolled != null && last.address === address()) draw();
  else load();
  return [heading(_("Browse")), filterControls(filters, refine), tabs, tally, shown];
}

/** @param {Filters} filters */
function filterControls({ q, category, room }, refine) {
  const search = h("input", {
    type: "search",
    value: q,
    maxlength: 200,
    placeholder: _("Titles, people, subjects"),
    "aria-label": _("Search"),
    oninput: () => refine("q", search.value, TYPING_PAUSE_MS),
  });
  const chooser = (name, label, options, chosen) =>
    select(options, chosen, { "aria-label": label, onchange: ({ target }) => refine(name, target.value) });
  const { categories } = state.event;
  return h(
    ".filters",
    { role: "search" },
    h("label.search", icon("browse"), search),
    categories.length && chooser("category", _("Category"), [["", _("All categories")], ...categories], category),
    chooser("room", _("Room"), roomOptions(_("All rooms")), room),
  );
}

function viewTabs(chosen, address) {
  const tab = ([view, label]) =>
    h("a", { href: address({ view }), "aria-current": view === chosen || null, "data-key": `view ${view}` }, label);
  return h("nav.segments", { "aria-label": _("Views") }, Object.entries(VIEWS).map(tab));
}

function pastSwitch(past, address) {
  const label = past ? _("Hide what is over") : _("Show what is over");
  return h("a", { href: address({ past: past ? "" : "1" }), "data-key": "past" }, label);
}

function counted(total, view) {
  if (view === "for-you") return ngettext("{count} suggestion", "{count} suggestions", total);
  return ngettext("{count} showing", "{count} showings", total);
}

/** @param {ApiError} error */
function failure(error, retry) {
  const comfort = error.isTransient && h("p", _("Your plan and its activities still open without a network."));
  return empty(error.message, comfort, button(".button", _("Try again"), retry));
}

/** @param {Entry[]} entries @param {Filters} filters */
function list(entries, { q, view, day }) {
  const line = (entry) => row(entry, { withDay: Boolean(q || view) && !day });
  if (q || view) return h("section", h("h2.unseen", _("Best first")), rows(entries, line));
  const days = [...new Set(entries.map((entry) => entry.day))];
  const entriesOn = (one) => entries.filter((entry) => entry.day === one);
  return days.map((one) => h("section", dayHeading(one), rows(entriesOn(one), line)));
}
