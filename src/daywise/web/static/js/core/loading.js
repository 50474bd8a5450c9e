// Brings the state up to date with the server, whose word is final.

import { api } from "./api.js";
import { redraw } from "./dom.js";
import { forget, persist, state } from "./state.js";

// Likes come in runs, and the details need to be fetched only after the last.
const DETAILS_DELAY_MS = 1000;
let detailsTimer;

/** @param {string} serverTime */
function setClock(serverTime) {
  persist({ time: { model: serverTime, ahead: Date.parse(serverTime) - Date.now() } });
}

/** @param {Me} me */
export function accept(me) {
  setClock(me.now);
  if (me.version !== state.me?.version || !Object.keys(state.details).length) {
    clearTimeout(detailsTimer);
    detailsTimer = setTimeout(cacheDetails, state.me ? DETAILS_DELAY_MS : 0);
  }
  persist({ me });
}

/**
 * Sends a request that is answered with the attendee's state, and takes that unless a later answer has overtaken it.
 * @param {Parameters<typeof api>} request @returns {Promise<Me>}
 */
export async function exchange(...request) {
  const before = state.me?.version;
  const me = await api(...request);
  const isOvertaken = state.me?.version !== before && !(me?.version >= state.me?.version);
  if (me && !isOvertaken) accept(me);
  return me;
}

async function cacheDetails() {
  const activities = await fetchOwn("activities");
  if (activities) persist({ details: Object.fromEntries(activities.map((one) => [one.activity, one])) });
}

/** Null without an answer, and then what was last seen stays; or if the attendee has signed out meanwhile. */
async function fetchOwn(path) {
  const answer = state.me && (await api("GET", `me/${path}`).catch(() => null));
  return state.me && answer;
}

export async function loadEvent() {
  /** @type {Schemas["EventJson"]} */
  const event = await api("GET", "event");
  if (state.event && state.event.uid !== event.uid) forget();
  persist({ event });
  setClock(event.now);
}

export async function loadMe() {
  const hadPlan = Boolean(state.me);
  const me = await exchange("GET", "me").catch((error) => {
    if (error.status !== 401) throw error;
  });
  if (!me && hadPlan) forget();
  if (me && me.revision !== state.event.revision) await loadEvent();
}

export async function loadFriends() {
  const friends = await fetchOwn("friends");
  if (friends) persist({ friends });
  redraw();
}

export async function loadProposals() {
  const version = state.me?.version;
  const proposals = await fetchOwn("joint");
  if (proposals && version === state.me.version) persist({ proposals }); // their offers hold for one version
  redraw();
}

/** Forgets the links that have been revoked, on whichever device. */
export async function loadLinks() {
  const known = Object.values(state.links).map((link) => link?.id);
  /** @type {Schemas["Links"]} */
  const validLinks = await fetchOwn("links");
  if (!validLinks) return;
  const isValid = ([, link]) => link && (validLinks.ids.includes(link.id) || !known.includes(link.id));
  persist({ validLinks, links: Object.fromEntries(Object.entries(state.links).filter(isValid)) });
  redraw();
}
