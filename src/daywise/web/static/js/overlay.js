// The two things that appear over a page: a passing message, and a sheet that asks something.

import { button, fill, h, icon, keepingFocus } from "./dom.js";

const TOAST_SECONDS = 9;
const bar = document.getElementById("toast");
const dialog = document.getElementById("sheet");
let timer;

export const clearToast = () => keepingFocus(() => fill(bar));

export function toast(message, action) {
  keepingFocus(() => fill(bar, h(".toast", h("p", message), action, button(".bare", icon("skip"), clearToast, { "aria-label": "Dismiss" }))));
  const expire = () => (bar.matches(":focus-within") ? (timer = setTimeout(expire, 2000)) : clearToast());
  clearTimeout(timer);
  timer = setTimeout(expire, TOAST_SECONDS * 1000);
}

export function closeSheet() {
  dialog.close();
  dialog.before(bar);
  fill(dialog);
}

export function sheet(title, ...content) {
  const close = button(".round", icon("skip"), closeSheet, { "aria-label": "Close" });
  clearToast();
  // Everything outside an open sheet is out of reach, so the messages move in with it.
  fill(dialog, h(".sheet.stack", h(".spread", h("h2", { id: "sheet-title" }, title), close), content), bar);
  if (!dialog.open) dialog.showModal();
}

/** A button that closes the sheet, then acts. */
export const choice = (classes, label, act = () => {}, options = {}) =>
  button(classes, label, () => (closeSheet(), act()), options);

dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
dialog.addEventListener("close", () => dialog.open || closeSheet());
