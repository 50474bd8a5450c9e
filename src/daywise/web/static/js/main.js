// Starts the app, and shows the page that the address names.

import { flush } from "./actions.js";
import { Refusal } from "./api.js";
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

const [REFRESH, RETRY] = [60_000, 4000];
const TABS = { now: "Now", day: "My day", browse: "Browse", friends: "Friends", settings: "Settings" };
const PUBLIC = { welcome: welcomePage, browse: browsePage, activity: activityPage, shared: sharedPage, transfer: transferPage };
const PERSONAL = { now: nowPage, day: dayPage, print: printPage, picks: picksPage, friends: friendsPage, settings: settingsPage };
const TAB_OF = { welcome: "day", print: "day", picks: "day", activity: "browse", shared: "friends", transfer: "settings" };

const main = document.getElementById("page");
let shown = { name: null, hadPlan: false };

function route() {
  const [path, search] = location.hash.slice(2).split("?");
  const [wanted, argument = ""] = path.split("/");
  const isKnown = Object.hasOwn(PUBLIC, wanted) || Object.hasOwn(PERSONAL, wanted);
  const name = isKnown ? wanted : state.me ? "day" : "welcome";
  try {
    return [name, decodeURIComponent(argument), new URLSearchParams(search)];
  } catch {
    return [name, argument, new URLSearchParams(search)];
  }
}

function show() {
  const [name, ...rest] = route();
  const isNewPage = name !== shown.name || name === "activity";
  const page = PUBLIC[name] ?? (state.me ? PERSONAL[name] : () => [heading(TABS[TAB_OF[name] ?? name]), noPlanYet()]);
  closeSheet();
  main.dataset.page = name;
  keepingFocus(() => fill(main, page(...rest)));
  const tab = ([id, label]) => h("a", { href: `#/${id}`, "aria-current": id === (TAB_OF[name] ?? name) ? "page" : null }, icon(id), h("span", label));
  fill(document.getElementById("tabs"), Object.entries(TABS).map(tab));
  document.title = [...new Set([main.querySelector("h1")?.textContent, state.event.title, "Daywise"])].filter(Boolean).join(" · ");
  if (isNewPage && shown.name) {
    main.focus({ preventScroll: true });
    scrollTo(0, history.state?.scrolled ?? 0);
  }
  shown = { name, hadPlan: Boolean(state.me) };
}

function frame() {
  const logo = h("img", { src: document.querySelector("link[rel=icon]").href, alt: "", width: 32, height: 32 });
  fill(document.getElementById("masthead"), logo, live(".brand", () => [h("b", state.event.title), h("small", state.event.simulated ? "Daywise demo · simulated crowd" : "Daywise")]));
  const waiting = () => (state.queue.length ? `${count(state.queue.length, "change")} will be sent later.` : "This is your plan as last seen.");
  fill(document.getElementById("banner"), live("div", () => state.offline && h("p", "Offline. ", state.me || state.queue.length ? waiting() : "")));
}

async function refresh(...loaders) {
  try {
    for (const load of loaders) await load();
    state.offline = false;
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    state.offline = true;
  }
}

async function keepUp(...first) {
  if (document.hidden) return;
  await refresh(...first, state.me ? loadMe : loadEvent);
  await flush();
}

/** No event says when a dead Wi-Fi has come back to life. */
async function retry() {
  if (state.offline && state.queue.length) await keepUp();
  setTimeout(retry, RETRY);
}

async function start() {
  const isKnown = state.event && state.me;
  if (!isKnown) await refresh(loadEvent, loadMe);
  if (!state.event) return fill(main, heading("Daywise"), empty("No connection", h("p", "The first visit needs the network."), button(".button.primary", "Try again", start)));
  frame();
  show();
  addEventListener("hashchange", show);
  // The plan can appear or go behind the page's back: in another tab, or deleted from another device.
  addEventListener("redraw", () => shown.hadPlan !== Boolean(state.me) && shown.name in PERSONAL && show());
  addEventListener("click", () => history.replaceState({ scrolled: scrollY }, ""), { capture: true });
  addEventListener("online", () => keepUp());
  addEventListener("offline", () => keepUp());
  document.addEventListener("visibilitychange", () => keepUp());
  setInterval(keepUp, REFRESH);
  setTimeout(retry, RETRY);
  if (isKnown) await keepUp(loadEvent);
  else await flush();
  redraw();
  navigator.serviceWorker?.register("worker.js").catch(() => {}); // without it, only opening offline is lost
}

document.getElementById("skip").addEventListener("click", () => main.focus());
start();
