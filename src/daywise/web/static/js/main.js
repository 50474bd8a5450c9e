// Starts the app, and shows the page that the address names.

import { flush } from "./actions.js";
import { ApiError } from "./api.js";
import { button, count, fill, h, icon, keepingFocus, live, redraw } from "./dom.js";
import { closeSheet } from "./overlay.js";
import { activityPage } from "./pages/activity.js";
import { browsePage } from "./pages/browse.js";
import { dayPage, printPage } from "./pages/day.js";
import { transferPage } from "./pages/devices.js";
import { friendsPage, sharedPage } from "./pages/friends.js";
import { nowPage } from "./pages/now.js";
import { picksPage } from "./pages/picks.js";
import { settingsPage } from "./pages/settings.js";
import { welcomePage } from "./pages/welcome.js";
import { empty, heading, noPlanYet } from "./parts.js";
import { loadEvent, loadMe, state } from "./state.js";

const REFRESH_MS = 60_000; // a whole venue polls
const RETRY_MS = 4000;
const TABS = { now: "Now", day: "My day", browse: "Browse", friends: "Friends", settings: "Settings" };
const PUBLIC = {
  welcome: welcomePage,
  browse: browsePage,
  activity: activityPage,
  shared: sharedPage,
  transfer: transferPage,
};
const PERSONAL = {
  now: nowPage,
  day: dayPage,
  print: printPage,
  picks: picksPage,
  friends: friendsPage,
  settings: settingsPage,
};
const TAB_OF = {
  welcome: "day",
  print: "day",
  picks: "day",
  activity: "browse",
  shared: "friends",
  transfer: "settings",
};

const main = document.getElementById("page");
let shown = { name: null, hadPlan: false };

/** An address is #/name/argument?search. */
function route() {
  const [path, search] = location.hash.slice(2).split("?");
  const [wanted, argument = ""] = path.split("/");
  const isKnown = Object.hasOwn(PUBLIC, wanted) || Object.hasOwn(PERSONAL, wanted);
  const home = state.me ? "day" : "welcome";
  return { name: isKnown ? wanted : home, argument: decoded(argument), search: new URLSearchParams(search) };
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function show() {
  const { name, argument, search } = route();
  const isNewPage = name !== shown.name || name === "activity";
  const tab = TAB_OF[name] ?? name;
  const invitation = () => [heading(TABS[tab]), noPlanYet()];
  const page = PUBLIC[name] ?? (state.me ? PERSONAL[name] : invitation);
  closeSheet();
  main.dataset.page = name;
  keepingFocus(() => fill(main, page(argument, search)));
  drawTabs(tab);
  const titles = new Set([main.querySelector("h1")?.textContent, state.event.title, "Daywise"]);
  document.title = [...titles].filter(Boolean).join(" · ");
  if (isNewPage && shown.name) {
    main.focus({ preventScroll: true });
    scrollTo(0, history.state?.scrolled ?? 0);
  }
  shown = { name, hadPlan: Boolean(state.me) };
}

function drawTabs(current) {
  const link = ([id, label]) =>
    h("a", { href: `#/${id}`, "aria-current": id === current ? "page" : null }, icon(id), h("span", label));
  fill(document.getElementById("tabs"), Object.entries(TABS).map(link));
}

function drawFrame() {
  const logo = h("img", { src: document.querySelector("link[rel=icon]").href, alt: "", width: 32, height: 32 });
  const brand = live(".brand", () => [
    h("b", state.event.title),
    h("small", state.event.simulated ? "Daywise demo · simulated crowd" : "Daywise"),
  ]);
  const banner = live("div", () => state.offline && h("p", "Offline. ", offlineNote()));
  fill(document.getElementById("masthead"), logo, brand);
  fill(document.getElementById("banner"), banner);
}

function offlineNote() {
  if (state.queue.length) return `${count(state.queue.length, "change")} will be sent later.`;
  return state.me ? "This is your plan as last seen." : "";
}

/** Runs the loaders in turn, and notes whether the server could be reached. */
async function refresh(...loaders) {
  try {
    for (const load of loaders) await load();
    state.offline = false;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    state.offline = true;
  }
}

/** Fetches what has changed, then sends what is queued. */
async function sync(...first) {
  if (document.hidden) return;
  await refresh(...first, state.me ? loadMe : loadEvent);
  await flush();
}

/** No event says when a dead Wi-Fi has come back to life. */
async function retry() {
  if (state.offline && state.queue.length) await sync();
  setTimeout(retry, RETRY_MS);
}

async function start() {
  const isKnown = state.event && state.me;
  if (!isKnown) await refresh(loadEvent, loadMe);
  if (!state.event) {
    const again = button(".button.primary", "Try again", start);
    fill(main, heading("Daywise"), empty("No connection", h("p", "The first visit needs the network."), again));
    return;
  }
  drawFrame();
  show();
  addEventListener("hashchange", show);
  // The plan can appear or go behind the page's back: in another tab, or deleted from another device.
  addEventListener("redraw", () => {
    if (shown.hadPlan !== Boolean(state.me) && shown.name in PERSONAL) show();
  });
  addEventListener("click", () => history.replaceState({ scrolled: scrollY }, ""), { capture: true });
  addEventListener("online", () => sync());
  addEventListener("offline", () => sync());
  document.addEventListener("visibilitychange", () => sync());
  setInterval(sync, REFRESH_MS);
  setTimeout(retry, RETRY_MS);
  if (isKnown) await sync(loadEvent);
  else await flush();
  redraw();
  navigator.serviceWorker?.register("worker.js").catch(() => {}); // without it, only opening offline is lost
}

document.getElementById("skip").addEventListener("click", () => main.focus());
start();
