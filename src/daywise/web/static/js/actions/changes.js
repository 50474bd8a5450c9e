// Changes that need the server, and how the attendee is told what came of them.

import { ApiError, api, newKey } from "../core/api.js";
import { button, h, redraw } from "../core/dom.js";
import { _, ngettext } from "../core/i18n.js";
import { accept, exchange, loadMe } from "../core/loading.js";
import { choice, sheet, toast } from "../core/overlay.js";
import { forget, state } from "../core/state.js";
import { ignoreSecondTap } from "../core/taps.js";

const MAX_TOAST_LETTERS = 240; // beyond these, a message would cover the plan that it is about

/** Runs something that needs the server, and shows a refusal instead of throwing it. @param {() => unknown} act */
export async function attempt(act) {
  ignoreSecondTap();
  try {
    await act();
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message);
    if (error.status === 401) forget();
    else if (!error.isTransient && state.me) await loadMe().catch(() => {});
    return false;
  } finally {
    redraw();
  }
}

/** @typedef {{picks?: {activity: string}[], interests?: string[], wishes?: object}} FirstAnswers */

/** A pick may have been cancelled since it was made, and is then nowhere to be taken back. @param {FirstAnswers} body */
export async function signUp(body = {}) {
  try {
    await sendFirstAnswers(body);
  } catch (error) {
    if (error.status !== 422 || !body.picks) throw error;
    const listed = await Promise.all(body.picks.map(isListed));
    if (listed.every(Boolean)) throw error;
    await sendFirstAnswers({ ...body, picks: body.picks.filter((_pick, k) => listed[k]) });
    toast(_("Something that you chose has left the programme, so your plan was made without it."));
  }
}

/** @param {{activity: string}} pick */
const isListed = ({ activity }) =>
  api("GET", `activities/${encodeURIComponent(activity)}`).then(
    () => true,
    (error) => error.isTransient && Promise.reject(error),
  );

/** @param {FirstAnswers} body */
async function sendFirstAnswers(body) {
  // Another tab may have signed up meanwhile; a second cookie would orphan its plan.
  await loadMe();
  if (!state.me) {
    accept((await api("POST", "attendees", body)).me);
    return;
  }
  const { picks, ...settings } = body;
  if (picks) await exchange("POST", "me/picks", { picks });
  await exchange("PATCH", "me", settings);
}

/**
 * Says what was done, with the server's account of what that did to the plan. A newcomer knows no plan to compare with.
 * @param {string} done @param {Me} me
 */
export function report(done, me, isNewcomer = false) {
  const { came, went, moved, step } = me.report;
  // After a line for each visit come those on what did not work out, which matter most.
  const visits = came.length + went.length + moved.length;
  const lines = [...me.report.lines.slice(visits), ...me.report.lines.slice(0, isNewcomer ? 0 : visits)];
  const undoing = (make, classes) => step != null && make(classes, _("Undo"), () => undo(step));
  let letters = 0;
  const shown = lines.filter((line, k) => (letters += line.length) <= MAX_TOAST_LETTERS || k === 0);
  const showAll = () =>
    sheet(
      done,
      h(
        "ul.items",
        lines.map((line) => h("li", line)),
      ),
      undoing(choice, ".button"),
    );
  const hidden = lines.length - shown.length;
  const more = hidden && button(".bare", ngettext("{count} more", "{count} more", hidden), showAll);
  toast([done, ...shown], undoing(button, ".bare"), more);
}

/** One key for a request on one state of the plan, however often it is repeated. @type {Map<string, string>} */
const keys = new Map();
const underWay = new Set();

/** Sends one change, unless the same is on its way already. @param {string} done @param {object} [body] */
async function send(done, method, path, body) {
  const request = JSON.stringify([state.me?.version, method, path, body instanceof Blob ? newKey() : body]);
  if (underWay.has(request)) return;
  if (!keys.has(request)) keys.set(request, newKey());
  underWay.add(request);
  try {
    report(done, await exchange(method, path, body, keys.get(request)));
    keys.delete(request);
  } finally {
    underWay.delete(request);
  }
}

/** Whether it was made. @param {string} done @param {string} method @param {string} path @param {object} [body] */
export const change = (done, method, path, body) => attempt(() => send(done, method, path, body));

/** Does exactly what the offer showed, or nothing. @param {{offer: string}} offer @param {string} done */
export const take = ({ offer }, done) => change(done, "POST", "me/offers", { offer });

/** @param {number} step */
export function undo(step) {
  const action = state.me?.history.find((one) => one.step === step)?.text;
  return change(action ? _("Undone: {action}", { action }) : _("Undone."), "POST", "me/undo", { step });
}

/** @param {File} file */
export const importStars = (file) => change(_("Imported."), "POST", "me/stars", file);

let saving = Promise.resolve(true);

/**
 * `edit` gives the settings to change, from those stored. If another device changed them first, it is asked again.
 * @param {(me: Me) => object} edit
 */
export function changeSettings(edit, done = _("Saved.")) {
  const save = () => send(done, "PATCH", "me", { ...edit(state.me), version: state.me.version });
  const again = (error) => (error.status === 412 ? loadMe().then(save) : Promise.reject(error));
  const turn = () => attempt(() => save().catch(again));
  ignoreSecondTap();
  saving = saving.then(turn, turn);
  return saving;
}
