// The programme: searched, filtered, ranked, or as a grid. The server does the work, a page at a time.

import { ApiError, api, query } from "../api.js";
import { button, count, fill, h, icon } from "../dom.js";
import { grid } from "../grid.js";
import { dayHeading, dayTabs, defaultDay, empty, heading, roomOptions, row, select } from "../parts.js";
import { isUnderWay, state } from "../state.js";

const VIEWS = { "": "By time", "for-you": "For you", grid: "Grid" };
const FILTERS = ["q", "day", "category", "room", "view", "past"];
const TYPING_PAUSE_MS = 180;
const LIST_PAGE = 40;
const GRID_PAGE = 500; // the most that the server gives
let last = null; // the results last shown, so that coming back from an activity finds the same place

export function browsePage(_, search) {
  const filters = Object.fromEntries(FILTERS.map((name) => [name, search.get(name) ?? ""]));
  if (!Object.hasOwn(VIEWS, filters.view)) filters.view = "";
  if (filters.view === "grid") filters.day ||= defaultDay();
  const address = (changed) => `#/browse?${query({ ...filters, ...changed })}`;
  const isGrid = filters.view === "grid";
  const tabs = h(".spread.wrap");
  const results = h(".stack");
  const status = h("span", { role: "status" });
  const tally = h("p.tally.spread", status);
  let latest = 0; // only the answer to the latest request is shown
  let timer;

  const drawTabs = () => {
    const all =
      !isGrid &&
      h(
        "a",
        { href: address({ day: "" }), "aria-current": filters.day ? null : "date", "data-key": "all days" },
        "All days",
      );
    const view = ([id, label]) =>
      h(
        "a",
        {
          href: address({ view: id }),
          "aria-current": id === filters.view ? "true" : null,
          "data-key": `view ${id}`,
          "data-view": id,
        },
        label,
      );
    fill(
      tabs,
      h("nav.segments", { "aria-label": "Views" }, Object.entries(VIEWS).map(view)),
      dayTabs(filters.day, (day) => address({ day }), all),
    );
  };

  const load = async (known) => {
    const ticket = ++latest;
    const { view, past, ...rest } = filters;
    const wanted = {
      ...rest,
      order: isGrid ? "room" : view,
      upcoming: !isGrid && !past,
      limit: isGrid ? GRID_PAGE : LIST_PAGE,
    };
    results.ariaBusy = true;
    try {
      const { total, entries } = await api("GET", `showings?${query({ ...wanted, offset: known.length })}`);
      if (ticket === latest) draw({ key: address(), total, entries: [...known, ...entries] }, known.length);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (ticket === latest)
        fill(
          results,
          failure(error, () => load([])),
        );
    }
    if (ticket === latest) results.ariaBusy = null;
  };

  const draw = (found, from = 0) => {
    last = found;
    const { total, entries } = found;
    const more =
      entries.length < total &&
      button(".button.more", `Show more (${(total - entries.length).toLocaleString("en")} left)`, () => load(entries));
    const earlier =
      isUnderWay() &&
      !isGrid &&
      h(
        "a",
        { href: address({ past: filters.past ? "" : "1" }), "data-key": "past" },
        filters.past ? "Hide what is over" : "Show what is over",
      );
    fill(status, count(total, filters.view === "for-you" ? "suggestion" : "showing"));
    fill(tally, status, earlier);
    if (total) fill(results, isGrid ? grid(entries) : list(entries, filters), more);
    else fill(results, empty("Nothing matches", h("p", "Try fewer words, or another day.")));
    if (from) results.querySelectorAll("h3 a, .slot")[from]?.focus({ preventScroll: true });
  };

  const refine = (name, pause) => (event) => {
    filters[name] = event.target.value;
    history.replaceState(null, "", address());
    drawTabs();
    clearTimeout(timer);
    timer = setTimeout(() => load([]), pause);
  };

  const categories = [["", "All categories"], ...state.event.categories];
  drawTabs();
  if (history.state?.scrolled != null && last?.key === address()) draw(last);
  else load([]);
  return [
    heading("Browse"),
    h(
      ".filters",
      { role: "search" },
      h(
        "label.search",
        icon("browse"),
        h("input", {
          type: "search",
          value: filters.q,
          maxlength: 200,
          placeholder: "Titles, people, subjects",
          "aria-label": "Search",
          oninput: refine("q", TYPING_PAUSE_MS),
        }),
      ),
      state.event.categories.length &&
        select(categories, filters.category, { "aria-label": "Category", onchange: refine("category", 0) }),
      select(roomOptions("All rooms"), filters.room, { "aria-label": "Room", onchange: refine("room", 0) }),
    ),
    tabs,
    tally,
    results,
  ];
}

function failure(error, retry) {
  const comfort = error.isTransient && h("p", "Your plan and its activities still open without one.");
  return empty(error.message, comfort, button(".button", "Try again", retry));
}

function list(entries, { q, view, day }) {
  const isRanked = q || view;
  if (isRanked) {
    const rows = entries.map((entry) => row(entry, { withDay: !day }));
    return h("section", h("h2.unseen", "Best first"), h("ul.rows", rows));
  }
  const days = [...new Set(entries.map((entry) => entry.day))];
  const rowsOn = (one) => entries.filter((entry) => entry.day === one).map((entry) => row(entry));
  return days.map((one) => h("section", dayHeading(one), h("ul.rows", rowsOn(one))));
}
