// Shows the page that the address names, and the frame around it.

import { isSlow } from "./core/api.js";
import { fill, h, keepingFocus, live } from "./core/dom.js";
import { _, ngettext } from "./core/i18n.js";
import { icon } from "./core/icons.js";
import { closeSheet } from "./core/overlay.js";
import { state } from "./core/state.js";
import { welcomePage } from "./pages/welcome.js";
import { dotted, heading, noConnection, noPlanYet } from "./parts/basics.js";
import { languageButton } from "./parts/languages.js";
import { logo, paint } from "./parts/look.js";

const TABS = { now: _("Now"), day: _("My day"), browse: _("Browse"), friends: _("Friends"), settings: _("Settings") };

/**
 * A `personal` page needs a plan. For a `distinct` one, each argument is a page of its own, which opens at the top.
 * @type {Record<string, {draw: keyof typeof import("./pages/index.js") | "welcomePage", tab: string, personal?: true, distinct?: true}>}
 */
const PAGES = {
  welcome: { draw: "welcomePage", tab: "day", distinct: true },
  now: { draw: "nowPage", tab: "now", personal: true },
  day: { draw: "dayPage", tab: "day", personal: true },
  print: { draw: "printPage", tab: "day", personal: true },
  picks: { draw: "picksPage", tab: "day" },
  browse: { draw: "browsePage", tab: "browse" },
  activity: { draw: "activityPage", tab: "browse", distinct: true },
  friends: { draw: "friendsPage", tab: "friends", personal: true },
  shared: { draw: "sharedPage", tab: "friends" },
  settings: { draw: "settingsPage", tab: "settings", personal: true },
  transfer: { draw: "recoverPage", tab: "settings" },
  recover: { draw: "recoverPage", tab: "settings" },
};

/** The functions that draw the pages, as far as they have been loaded. */
const drawers = { welcomePage };
const loadPages = () => import("./pages/index.js").then((pages) => Object.assign(drawers, pages));

const main = document.getElementById("page");
let shown = { page: null, hadPlan: false, revision: 0 };

/** An address is #/name/argument?search. */
function route() {
  const [path, search] = location.hash.slice(2).split("?");
  const [name, argument = ""] = path.split("/");
  const home = state.me ? PAGES.day : PAGES.welcome;
  const page = Object.hasOwn(PAGES, name) ? PAGES[name] : home;
  return { page, argument: decoded(argument), search: new URLSearchParams(search) };
}

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function show() {
  const { page, argument, search } = route();
  if (!drawers[page.draw]) {
    loadPages().then(show, () =>
      fill(
        main,
        noConnection(() => location.reload()),
      ),
    );
    return;
  }
  const isNewPage = shown.page && (page !== shown.page || page.distinct);
  const content = () =>
    page.personal && !state.me ? [heading(TABS[page.tab]), noPlanYet()] : drawers[page.draw](argument, search);
  shown = { page, hadPlan: Boolean(state.me), revision: state.event.revision };
  main.dataset.tab = page.tab;
  keepingFocus(() => fill(main, content()));
  drawTabs(page.tab);
  document.title = dotted(...new Set([main.querySelector("h1")?.textContent, state.event.title, "Daywise"]));
  if (isNewPage) {
    main.focus({ preventScroll: true });
    scrollTo(0, history.state?.scrolled ?? 0);
  }
}

/** The plan can appear or go behind the page's back, in another tab or on another device, and so can a day. */
function follow() {
  if (!shown.page) return;
  const { page } = route();
  const hasGainedOrLost = shown.hadPlan !== Boolean(state.me);
  if (hasGainedOrLost && shown.hadPlan) closeSheet();
  const isOutdated = hasGainedOrLost || shown.revision !== state.event.revision;
  if (isOutdated && (page.personal || shown.page.personal)) show();
}

/** @param {string} current */
function drawTabs(current) {
  const link = ([id, label]) =>
    h("a", { href: `#/${id}`, "aria-current": id === current ? "page" : null }, icon(id), h("span", label));
  fill(document.getElementById("tabs"), Object.entries(TABS).map(link));
}

function networkNote() {
  const waiting = state.queue.length;
  if (state.offline && waiting)
    return ngettext(
      "Offline. {count} change will be sent later.",
      "Offline. {count} changes will be sent later.",
      waiting,
    );
  if (state.offline) return state.me ? _("Offline. This is your plan as last seen.") : _("Offline.");
  return isSlow() && _("Waiting for the server…");
}

export function startRouting() {
  paint();
  const brand = live(".brand", () => [
    h("b", state.event.title),
    h("small", state.event.simulated ? _("Daywise demo · simulated crowd") : "Daywise"),
  ]);
  fill(document.getElementById("masthead"), logo(), brand, languageButton());
  fill(
    document.getElementById("banner"),
    live("div", () => networkNote() && h("p", networkNote())),
  );
  document.getElementById("tabs").ariaLabel = _("Main");
  show();
  addEventListener("hashchange", () => {
    closeSheet();
    show();
  });
  addEventListener("redraw", follow);
  addEventListener("redraw", paint);
  addEventListener("click", () => loadPages().catch(() => {}), { once: true }); // while there is a network
  addEventListener("click", () => history.replaceState({ scrolled: scrollY }, ""), { capture: true });
}
