// The programme: searched, filtered, ranked, or as a grid. The server does the work, a page at a time.

import { Refusal, api, query } from "../api.js";
import { button, count, fill, h, icon } from "../dom.js";
import { grid } from "../grid.js";
import { dayHeading, dayTabs, defaultDay, empty, heading, roomOptions, row, select } from "../parts.js";
import { isUnderWay, state } from "../state.js";

const VIEWS = { "": "By time", "for-you": "For you", grid: "Grid" };
const TYPING_PAUSE = 180;
let last = null; // the results last shown, so that coming back from an activity finds the same place

export function browsePage(_, search) {
  const filters = Object.fromEntries(["q", "day", "category", "room", "view", "past"].map((name) => [name, search.get(name) ?? ""]));
  if (!Object.hasOwn(VIEWS, filters.view)) filters.view = "";
  if (filters.view === "grid") filters.day ||= defaultDay();
  const address = (changed) => `#/browse?${query({ ...filters, ...changed })}`;
  const [tabs, results, status] = [h(".spread.wrap"), h(".stack"), h("span", { role: "status" })];
  let latest = 0;
  let timer;

  const drawTabs = () => {
    const all = filters.view !== "grid" && h("a", { href: address({ day: "" }), "aria-current": filters.day ? null : "date", "data-key": "all days" }, "All days");
    const view = ([id, label]) => h("a", { href: address({ view: id }), "aria-current": id === filters.view ? "true" : null, "data-key": `view ${id}`, "data-view": id }, label);
    fill(tabs, h("nav.segments", { "aria-label": "Views" }, Object.entries(VIEWS).map(view)), dayTabs(filters.day, (day) => address({ day }), all));
  };

  const load = async (known) => {
    const ticket = ++latest;
    const { view, past, ...rest } = filters;
    const wanted = { ...rest, order: view === "grid" ? "room" : view, upcoming: view !== "grid" && !past, limit: view === "grid" ? 500 : 40 };
    results.ariaBusy = true;
    try {
      const { total, entries } = await api("GET", `showings?${query({ ...wanted, offset: known.length })}`);
      if (ticket === latest) draw({ key: address(), total, entries: [...known, ...entries] }, known.length);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      if (ticket === latest) fill(results, empty(refusal.message, refusal.passing && h("p", "Your plan and its activities still open without one."), button(".button", "Try again", () => load([]))));
    }
    if (ticket === latest) results.ariaBusy = null;
  };

  const draw = (found, from = 0) => {
    const { total, entries } = (last = found);
    const more = entries.length < total && button(".button.more", `Show more (${(total - entries.length).toLocaleString("en")} left)`, () => load(entries));
    const earlier = isUnderWay() && filters.view !== "grid" && h("a", { href: address({ past: filters.past ? "" : "1" }), "data-key": "past" }, filters.past ? "Hide what is over" : "Show what is over");
    fill(status, count(total, filters.view === "for-you" ? "suggestion" : "showing"));
    fill(tally, status, earlier);
    fill(results, !total ? empty("Nothing matches", h("p", "Try fewer words, or another day.")) : filters.view === "grid" ? grid(entries) : list(entries, filters), more);
    if (from) results.querySelectorAll("h3 a, .slot")[from]?.focus({ preventScroll: true });
  };

  const refine = (name, pause) => (event) => {
    filters[name] = event.target.value;
    history.replaceState(null, "", address());
    drawTabs();
    clearTimeout(timer);
    timer = setTimeout(() => load([]), pause);
  };

  const tally = h("p.tally.spread", status);
  const categories = [["", "All categories"], ...state.event.categories];
  drawTabs();
  if (history.state?.scrolled != null && last?.key === address()) draw(last);
  else load([]);
  return [
    heading("Browse"),
    h(
      ".filters",
      { role: "search" },
      h("label.search", icon("browse"), h("input", { type: "search", value: filters.q, maxlength: 200, placeholder: "Titles, people, subjects", "aria-label": "Search", oninput: refine("q", TYPING_PAUSE) })),
      state.event.categories.length && select(categories, filters.category, { "aria-label": "Category", onchange: refine("category", 0) }),
      select(roomOptions("All rooms"), filters.room, { "aria-label": "Room", onchange: refine("room", 0) }),
    ),
    tabs,
    tally,
    results,
  ];
}

function list(entries, { q, view, day }) {
  if (q || view) return h("section", h("h2.unseen", "Best first"), h("ul.rows", entries.map((entry) => row(entry, { withDay: !day }))));
  const days = [...new Set(entries.map((entry) => entry.day))];
  return days.map((one) => h("section", dayHeading(one), h("ul.rows", entries.filter((entry) => entry.day === one).map((entry) => row(entry)))));
}
