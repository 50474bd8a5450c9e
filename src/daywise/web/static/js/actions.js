// Everything that changes the plan, and how the attendee is told what came of it.

import { Refusal, api } from "./api.js";
import { button, count, h, redraw, shortened } from "./dom.js";
import { choice, sheet, toast } from "./overlay.js";
import { accept, forget, keep, loadMe, pickOf, state, visits } from "./state.js";
import { clock, weekday } from "./time.js";

const DONE = { must: "Must-go set.", like: "Liked.", skip: "Skipped.", attended: "Noted that you went.", null: "Taken back." };

/** Runs something that needs the server, and shows a refusal instead of throwing it. */
export async function attempt(act) {
  try {
    await act();
    return true;
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    if (refusal.status === 401) forget();
    if (refusal.status === 412) await loadMe().catch(() => {});
    toast(refusal.message);
    return false;
  } finally {
    redraw();
  }
}

export async function signUp(body = {}) {
  // Another tab may have signed up meanwhile; a second cookie would orphan its plan.
  await loadMe();
  if (!state.me) return accept((await api("POST", "attendees", body)).me);
  const { picks, ...settings } = body;
  if (picks) accept(await api("POST", "me/picks", { picks }));
  accept(await api("PATCH", "me", settings));
}

function difference(before, after) {
  const key = (visit) => `${visit.activity} ${visit.opens}`;
  const without = (these, those) => these.filter((visit) => !those.some((other) => key(other) === key(visit)));
  const [added, removed] = [without(after, before), without(before, after)];
  const name = (list) => (list.length === 1 ? `“${shortened(list[0].title, 36)}”` : count(list.length, "visit"));
  const when = added.length === 1 ? `, ${weekday(added[0].day)} ${clock(added[0].start)}` : "";
  return [added.length && `In: ${name(added)}${when}.`, removed.length && `Out: ${name(removed)}.`].filter(Boolean).join(" ");
}

function report(done, before, remark = "") {
  const { version, can_undo } = state.me;
  const message = [done, difference(before, visits()), remark].filter(Boolean).join(" ");
  toast(message, can_undo && button(".bare", "Undo", () => undo(version)));
}

export const change = (done, method, path, body) =>
  attempt(async () => {
    const before = visits();
    accept(await api(method, path, body));
    report(done instanceof Function ? done() : done, before);
  });

export const undo = (version = state.me.version) => change("Undone.", "POST", "me/undo", { version });

/** `edit` gives the settings to change, from those stored. If another device changed them first, it is asked again. */
export const changeSettings = (edit, done = "Saved.") =>
  attempt(async () => {
    const before = visits();
    const send = () => api("PATCH", "me", { ...edit(state.me), version: state.me.version });
    const again = (refusal) => (refusal.status === 412 ? loadMe().then(send) : Promise.reject(refusal));
    accept(await send().catch(again));
    report(done, before);
  });

/** Picks are queued on the device first, so none is lost to a bad network or a closed tab. */
export function sendPicks(picks, done) {
  keep({ queue: [...state.queue, { id: Math.random(), picks, done }] });
  redraw();
  return flush(true);
}

export function setLevel(activity, level, more = {}) {
  const { start = null, daily = false } = (level !== "skip" && pickOf(activity)) || {};
  return sendPicks([{ activity, level, start, daily, ...more }], DONE[level]);
}

export function swap(visit, other) {
  const level = pickOf(other.activity)?.level === "must" ? "must" : "like";
  const wanted = { activity: other.activity, level, start: other.opens ?? other.start };
  return sendPicks([{ activity: visit.activity, level: "skip" }, wanted], "Swapped.");
}

let flushing = Promise.resolve();

export function flush(isFresh = false) {
  flushing = flushing.then(async () => {
    while (state.queue.length && (await deliver(state.queue[0])));
    if (state.queue.length && isFresh) toast("Kept on this device. Your plan follows once you are connected.");
    redraw();
  });
  return flushing;
}

async function deliver(batch) {
  const { picks, done } = batch;
  try {
    if (!state.me) await signUp();
    const before = visits();
    accept(await api("POST", "me/picks", { picks }));
    const missed = state.me.plan.missed.find((one) => one.activity === picks.at(-1).activity);
    report(done, before, missed ? `Not in your plan: ${missed.reason}.` : "");
  } catch (refusal) {
    if (!(refusal instanceof Refusal)) throw refusal;
    state.offline = refusal.passing;
    if (refusal.passing) return false;
    if (refusal.status === 401) forget();
    if (refusal.status === 409) offerWaysOut(refusal, picks);
    else toast(refusal.message);
  }
  state.offline = false;
  keep({ queue: state.queue.filter((waiting) => waiting.id !== batch.id) });
  return true;
}

function offerWaysOut(conflict, picks) {
  const asLike = ({ activity, level, start, daily }) => ({ activity, level: level === "must" ? "like" : level, start, daily });
  const isRival = (pick) => conflict.activities.includes(pick.activity) && picks.every((own) => own.activity !== pick.activity);
  const rivals = state.me.picks.filter((pick) => pick.level === "must" && isRival(pick));
  const titles = rivals.map((pick) => `“${shortened(pick.title)}”`).join(" and ");
  sheet(
    "That does not fit",
    h("p", conflict.message),
    h("p.muted", "Your plan has not changed."),
    rivals.length && choice(".button.primary", `Take this, and keep ${titles} as a like`, () => sendPicks([...rivals.map(asLike), ...picks], DONE.must)),
    choice(".button", "Keep this as a like", () => sendPicks(picks.map(asLike), DONE.like)),
  );
}
