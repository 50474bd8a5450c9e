// Everything that changes the plan, and how the attendee is told what came of it.

import { ApiError, api } from "./api.js";
import { button, count, h, redraw, shortened } from "./dom.js";
import { choice, sheet, toast } from "./overlay.js";
import { accept, forget, loadMe, persist, pickOf, state, visits } from "./state.js";
import { clock, weekday } from "./time.js";

const TOAST_TITLE_LENGTH = 36; // two titles have to fit on a phone
const DONE = {
  must: "Must-go set.",
  like: "Liked.",
  skip: "Skipped.",
  attended: "Noted that you went.",
  null: "Taken back.",
};

/** Runs something that needs the server, and shows a refusal instead of throwing it. */
export async function attempt(act) {
  try {
    await act();
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 401) forget();
    if (error.status === 412) await loadMe().catch(() => {});
    toast(error.message);
    return false;
  } finally {
    redraw();
  }
}

export async function signUp(body = {}) {
  // Another tab may have signed up meanwhile; a second cookie would orphan its plan.
  await loadMe();
  if (!state.me) {
    const { me } = await api("POST", "attendees", body);
    accept(me);
    return;
  }
  const { picks, ...settings } = body;
  if (picks) accept(await api("POST", "me/picks", { picks }));
  accept(await api("PATCH", "me", settings));
}

/** What came into the plan and what went, in words. */
function difference(before, after) {
  const key = (visit) => `${visit.activity} ${visit.opens}`;
  const without = (these, those) => these.filter((visit) => !those.some((other) => key(other) === key(visit)));
  const added = without(after, before);
  const removed = without(before, after);
  const name = (list) =>
    list.length === 1 ? `“${shortened(list[0].title, TOAST_TITLE_LENGTH)}”` : count(list.length, "visit");
  const when = added.length === 1 ? `, ${weekday(added[0].day)} ${clock(added[0].start)}` : "";
  const sentences = [];
  if (added.length) sentences.push(`In: ${name(added)}${when}.`);
  if (removed.length) sentences.push(`Out: ${name(removed)}.`);
  return sentences.join(" ");
}

function report(done, before, remark = "") {
  const { version, can_undo } = state.me;
  const message = [done, difference(before, visits()), remark].filter(Boolean).join(" ");
  toast(message, can_undo && button(".bare", "Undo", () => undo(version)));
}

/** Sends one change and reports it. `done` is the message, or a function that gives it afterwards. */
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
    const again = (error) => (error.status === 412 ? loadMe().then(send) : Promise.reject(error));
    accept(await send().catch(again));
    report(done, before);
  });

/** Picks are queued on the device first, so none is lost to a bad network or a closed tab. */
export function sendPicks(picks, done) {
  persist({ queue: [...state.queue, { id: Math.random(), picks, done }] });
  redraw();
  return flush(true);
}

export function setLevel(activity, level, more = {}) {
  // A pick keeps its showing and its "every day" from one level to another, except for a skip.
  const earlier = level === "skip" ? null : pickOf(activity);
  const { start = null, daily = false } = earlier ?? {};
  return sendPicks([{ activity, level, start, daily, ...more }], DONE[level]);
}

export function swap(visit, other) {
  const level = pickOf(other.activity)?.level === "must" ? "must" : "like";
  const wanted = { activity: other.activity, level, start: other.opens ?? other.start };
  return sendPicks([{ activity: visit.activity, level: "skip" }, wanted], "Swapped.");
}

let flushing = Promise.resolve();

/** Sends the queued picks in order, until one gets no answer. `isFresh` is for a pick that was only just made. */
export function flush(isFresh = false) {
  flushing = flushing.then(async () => {
    while (state.queue.length) {
      const answered = await deliver(state.queue[0]);
      if (!answered) break;
    }
    if (state.queue.length && isFresh) toast("Kept on this device. Your plan follows once you are connected.");
    redraw();
  });
  return flushing;
}

/** Whether the server answered, be it with a refusal. The batch has then left the queue. */
async function deliver(batch) {
  const { picks, done } = batch;
  try {
    if (!state.me) await signUp();
    const before = visits();
    accept(await api("POST", "me/picks", { picks }));
    const missed = state.me.plan.missed.find((one) => one.activity === picks.at(-1).activity);
    report(done, before, missed ? `Not in your plan: ${missed.reason}.` : "");
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    state.offline = error.isTransient;
    if (error.isTransient) return false;
    if (error.status === 401) forget();
    if (error.status === 409) offerWaysOut(error, picks);
    else toast(error.message);
  }
  state.offline = false;
  persist({ queue: state.queue.filter((waiting) => waiting.id !== batch.id) });
  return true;
}

function offerWaysOut(conflict, picks) {
  const asLike = ({ activity, level, start, daily }) => ({
    activity,
    level: level === "must" ? "like" : level,
    start,
    daily,
  });
  const isRival = (pick) =>
    conflict.activities.includes(pick.activity) && picks.every((own) => own.activity !== pick.activity);
  const rivals = state.me.picks.filter((pick) => pick.level === "must" && isRival(pick));
  const titles = rivals.map((pick) => `“${shortened(pick.title)}”`).join(" and ");
  sheet(
    "That does not fit",
    h("p", conflict.message),
    h("p.muted", "Your plan has not changed."),
    rivals.length &&
      choice(".button.primary", `Take this, and keep ${titles} as a like`, () =>
        sendPicks([...rivals.map(asLike), ...picks], DONE.must),
      ),
    choice(".button", "Keep this as a like", () => sendPicks(picks.map(asLike), DONE.like)),
  );
}
