// Starts the app, and keeps it in step with the server and the clock.

import { flush } from "./actions/picks.js";
import { ApiError } from "./core/api.js";
import { fill, h, redraw } from "./core/dom.js";
import { _, locale } from "./core/i18n.js";
import { loadEvent, loadFriends, loadLinks, loadMe, loadProposals } from "./core/loading.js";
import { state } from "./core/state.js";
import { noConnection } from "./parts/basics.js";
import { startRouting } from "./router.js";

const REFRESH_MS = 60_000; // a whole venue polls
const RETRY_MS = 4000;
const TICK_MS = 10_000;
const PATIENCE_MS = 1500; // for the server to say whether this browser has a plan

const main = document.getElementById("page");

/** Runs the loaders in turn, and notes whether the server could be reached. @param {(() => unknown)[]} loaders */
async function refresh(...loaders) {
  try {
    for (const load of loaders) await load();
    state.offline = false;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    state.offline = true;
  }
}

/** Fetches what has changed, then sends what is queued. The page does not wait for either. */
async function sync(...first) {
  if (document.hidden) return;
  redraw();
  await refresh(...first, state.me ? loadMe : loadEvent);
  redraw();
  if (state.friends.length) loadFriends();
  if (Object.values(state.links).some(Boolean)) loadLinks();
  await flush();
}

/** As `sync`, with the joint plans that friends have proposed. */
async function syncAll(...first) {
  await sync(...first);
  if (!document.hidden) await loadProposals();
}

/** Only someone who shares their plan can be invited, and the rest of a venue need not keep asking. */
const poll = () => (state.links.share || state.validLinks?.share ? syncAll() : sync());

/** No event says when a dead Wi-Fi has come back to life. */
async function retry() {
  if (state.offline && state.queue.length) await sync();
  setTimeout(retry, RETRY_MS);
}

async function start() {
  const isKnown = state.event && state.me;
  if (!isKnown) {
    const loaded = refresh(loadEvent, loadMe);
    const waiting = main.appendChild(h("p.muted", _("Loading…")));
    await (state.event ? Promise.race([loaded, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]) : loaded);
    waiting.remove();
    loaded.then(redraw);
  }
  if (!state.event) {
    fill(main, noConnection(start));
    return;
  }
  startRouting();
  addEventListener("online", () => sync());
  addEventListener("offline", () => sync());
  document.addEventListener("visibilitychange", () => syncAll());
  setInterval(poll, REFRESH_MS);
  setInterval(() => main.dataset.tab === "now" && redraw(), TICK_MS);
  setTimeout(retry, RETRY_MS);
  navigator.serviceWorker?.register("worker.js").catch(() => {}); // without it, only opening offline is lost
  if (state.remindedIn && state.remindedIn !== locale) {
    import("./pages/settings/reminders.js").then((module) => module.followLanguage()).catch(() => {}); // or next time
  }
  if (isKnown) await syncAll(loadEvent);
  else await Promise.all([loadFriends(), loadProposals(), flush()]);
}

fill(document.getElementById("skip"), _("Skip to the content")).addEventListener("click", () => main.focus());
start();
