// The two things that appear over a page: a passing message, and a sheet that asks something.

import { button, fill, h, keepingFocus } from "./dom.js";
import { _ } from "./i18n.js";
import { icon } from "./icons.js";
import { ignoreSecondTap } from "./taps.js";

const TOAST_SECONDS = 9;
const RECHECK_MS = 2000;
const bar = document.getElementById("toast");
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("sheet"));
let timer;

export const clearToast = () => keepingFocus(() => fill(bar));

/** A message stays for as long as it has the focus. */
function expire() {
  if (bar.matches(":focus-within")) timer = setTimeout(expire, RECHECK_MS);
  else clearToast();
}

/** @param {string | string[]} message A list is shown line by line. @param {...any} actions */
export function toast(message, ...actions) {
  const [first, ...lines] = [message].flat().map((line) => h("p", line));
  const dismiss = button(".bare", icon("skip"), clearToast, { "aria-label": _("Dismiss") });
  keepingFocus(() =>
    fill(bar, h(".toast", first, lines.length && h(".lines", lines), h(".actions", actions, dismiss))),
  );
  clearTimeout(timer);
  timer = setTimeout(expire, TOAST_SECONDS * 1000);
}

export function closeSheet() {
  dialog.close();
  dialog.before(bar);
  fill(dialog);
  dispatchEvent(new Event("sheetclosed"));
}

/** Settles once no sheet is open. */
export const sheetClosed = () =>
  dialog.open ? new Promise((resolve) => addEventListener("sheetclosed", resolve, { once: true })) : Promise.resolve();

export function sheet(title, ...content) {
  const close = button(".round", icon("skip"), closeSheet, { "aria-label": _("Close") });
  clearToast();
  ignoreSecondTap();
  // Everything outside an open sheet is out of reach, so the messages move in with it.
  fill(dialog, h(".sheet.stack", h(".spread", h("h2", { id: "sheet-title" }, title), close), content), bar);
  if (!dialog.open) dialog.showModal();
}

/** A button that closes the sheet, then acts. */
export function choice(classes, label, act = /** @type {() => unknown} */ (() => {}), options = {}) {
  const onclick = () => {
    closeSheet();
    act();
  };
  return button(classes, label, onclick, options);
}

dialog.addEventListener("click", (event) => {
  const isBackdrop = event.target === dialog;
  if (isBackdrop) closeSheet();
});
dialog.addEventListener("close", () => {
  // The event comes late, by when another sheet may be open.
  if (!dialog.open && dialog.hasChildNodes()) closeSheet();
});
