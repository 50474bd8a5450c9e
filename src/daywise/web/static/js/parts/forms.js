// Forms and their controls.

import { h } from "../core/dom.js";
import { _, compare } from "../core/i18n.js";
import { state } from "../core/state.js";
import { hoursAndMinutes, wallClock } from "../core/time.js";
import { notice } from "./basics.js";

/** What is wrong with a form's values, in words. A form's `submit` throws it. */
export class Invalid extends Error {}

/** A control keeps the focus when its form is drawn again. */
const keyed = (options) => ({ "data-key": options.name && `${options.type} ${options.name}`, ...options });

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));
export const input = (options) => h("input", keyed(options));
export const timeInput = (name, value, more) => input({ type: "time", name, value: hoursAndMinutes(value), ...more });
export const numberInput = (name, value, max, more) =>
  input({ type: "number", inputmode: "decimal", name, value, min: 0, max, ...more });
export const check = (label, options) =>
  h("label.check", h("input", { type: "checkbox", ...options }), h("span", label));
export const submitButton = (classes, label, options = {}) =>
  h(`button${classes}`, { "data-key": `submit ${options["aria-label"] ?? label}`, ...options }, label);

/** An option is a value, or a value and its label. */
export function select(options, chosen, attributes) {
  const pairs = options.map((one) => (Array.isArray(one) ? one : [one, one]));
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", keyed(attributes), pairs.map(option));
}

/** For `select`: first no room, under the label `none`. @param {string} none */
export const roomOptions = (none) => [["", none], ...state.event.rooms.map((room) => room.name).sort(compare)];

/** It is sent once at a time. @param {(values: FormData) => unknown} submit @param {...any} content */
export function form(submit, ...content) {
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.querySelector(":scope > [role=alert]")?.remove();
    element.ariaBusy = "true";
    try {
      await submit(new FormData(element));
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      const complaint = h("div", { role: "alert" }, notice(error.message));
      element.lastChild.before(complaint);
      complaint.scrollIntoView({ block: "nearest" });
    } finally {
      element.ariaBusy = null;
    }
  };
  const element = h("form.stack", { onsubmit }, content);
  return element;
}

/** The ticked days as a wish, in which none means all. @param {string[]} ticked */
export function chosenDays(ticked) {
  if (!ticked.length) throw new Invalid(_("Tick at least one day."));
  return ticked.length < state.event.days.length ? ticked : [];
}

const LAST_SMALL_HOUR = "08:00"; // a stretch that ends by then runs through midnight

/** Refuses times of day that are the wrong way round. @param {string} since @param {string} until */
export function checkOrder(since, until) {
  const crossesMidnight = until <= LAST_SMALL_HOUR && since > LAST_SMALL_HOUR;
  if (!since || !until || since < until || crossesMidnight) return;
  const times = { since: wallClock(since), until: wallClock(until) };
  throw new Invalid(_("{since} to {until} does not end after it starts.", times));
}
