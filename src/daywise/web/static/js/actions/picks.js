// Picks are queued on the device first, so none is lost to a bad network or a closed tab.

import { ApiError, newKey } from "../core/api.js";
import { button, h, redraw } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { exchange } from "../core/loading.js";
import { closeSheet, sheet, sheetClosed, toast } from "../core/overlay.js";
import { forget, persist, pickOf, state } from "../core/state.js";
import { ignoreSecondTap } from "../core/taps.js";
import { report, signUp } from "./changes.js";

export const DONE = {
  must: _("Must-go set."),
  like: _("Liked."),
  skip: _("Skipped."),
  attended: _("Noted that you went."),
  null: _("Taken back."),
};

/** @param {PickIn[]} picks @param {string} done */
export function sendPicks(picks, done) {
  ignoreSecondTap();
  persist({ queue: [...state.queue, { id: newKey(), picks, done }] });
  redraw();
  return flush(true);
}

/** @param {Titled} item @param {Level | null} level @param {Partial<PickIn>} more */
export function setLevel({ activity, title }, level, more = {}) {
  // A pick keeps its showing and its "every day" from one level to another, except for a skip.
  const earlier = level === "skip" ? null : pickOf(activity);
  const kept = { showing: earlier?.showing ?? "", daily: earlier?.daily ?? false };
  return sendPicks([{ activity, title, level, ...kept, ...more }], DONE[level]);
}

let flushing = Promise.resolve();

/** Sends the queued picks in order, until one gets no answer. `isFresh` is for a pick that was only just made. */
export function flush(isFresh = false) {
  const turn = async () => {
    while (state.queue.length) {
      const answered = await deliver(state.queue[0]);
      redraw();
      if (!answered) break;
    }
    if (state.queue.length && isFresh) toast(_("Kept on this device. Your plan follows once you are connected."));
  };
  flushing = flushing.then(turn, turn);
  return flushing;
}

/** Whether the server answered, be it with a refusal. @param {Batch} batch */
async function deliver(batch) {
  try {
    const isNewcomer = !state.me;
    if (isNewcomer) await signUp();
    const picks = batch.picks.map(({ title: _title, ...pick }) => pick);
    const send = exchange("POST", "me/picks", { picks }, String(batch.id));
    await send.then(
      (me) => finish(batch, me, isNewcomer),
      (error) => (error.status === 409 ? settle(error, batch) : Promise.reject(error)),
    );
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    state.offline = error.isTransient;
    if (error.isTransient) return false;
    if (error.status === 401) forget();
    replace(batch, null);
    toast(error.message);
  }
  state.offline = false;
  return true;
}

/** @param {Batch} batch @param {Me} me */
function finish(batch, me, isNewcomer = false) {
  replace(batch, null);
  report(batch.done, me, isNewcomer);
}

/** @param {Batch} batch @param {Batch | null} other */
function replace(batch, other) {
  persist({ queue: state.queue.map((one) => (one.id === batch.id ? other : one)).filter(Boolean) });
}

/**
 * The queue waits for the attendee's answer, so each clash is asked about in turn, and again after a reload.
 * @param {ApiError} clash @param {Batch} batch
 */
async function settle(clash, batch) {
  state.offline = false;
  const answer = await ask(clash, batch);
  if (!answer) {
    replace(batch, null);
  } else if (answer === "like") {
    const picks = batch.picks.map((pick) => (pick.level === "must" ? { ...pick, level: answer } : pick));
    replace(batch, { id: newKey(), picks, done: DONE.like });
  } else {
    // If the plan changed while the sheet was open, the batch stays, and is asked about afresh.
    await exchange("POST", "me/offers", { offer: answer.offer }, String(batch.id)).then(
      (me) => finish(batch, me),
      (error) => error.status === 409 || Promise.reject(error),
    );
  }
}

/** Null if the attendee backs out. @param {ApiError} clash @param {Batch} batch @returns {Promise<Offer | "like">} */
async function ask(clash, { picks }) {
  let answer = null;
  const option = (classes, label, value) =>
    button(classes, label, () => {
      answer = value;
      closeSheet();
    });
  const wayOut = (offer) =>
    h(
      ".panel.stack",
      option(".button.primary", offer.label, offer),
      h(
        "ul.effects",
        offer.lines.map((line) => h("li", line)),
      ),
    );
  const { title } = picks[0];
  await sheetClosed();
  sheet(
    title ? _("“{title}” does not fit", { title }) : _("That does not fit"),
    h("p", clash.message),
    clash.waysOut.map(wayOut),
    picks.some((pick) => pick.level === "must") && option(".button", _("Keep this as a like"), "like"),
    option(".button.quiet", _("Change nothing"), null),
  );
  await sheetClosed();
  return answer;
}
