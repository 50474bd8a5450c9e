// A double tap counts once. By the second tap, another card's button may have moved under the finger.

const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;

/** @type {MouseEvent} */
let latest;
/** @type {MouseEvent} */
let guarded;

/** For what changes the plan or covers the page: not every browser counts taps as it counts clicks. */
export function ignoreSecondTap() {
  guarded = latest;
}

/** @param {MouseEvent} tap */
function isSecond(tap) {
  if (tap.detail > 1) return true;
  if (!guarded || tap.timeStamp - guarded.timeStamp > DOUBLE_TAP_MS) return false;
  return Math.hypot(tap.clientX - guarded.clientX, tap.clientY - guarded.clientY) < DOUBLE_TAP_PIXELS;
}

/** @param {MouseEvent} tap */
function filter(tap) {
  // A key that presses a button sends a click too, and a label passes its click on.
  if (!tap.detail || !(/** @type {Element} */ (tap.target).closest("button, a, dialog"))) return;
  if (/** @type {Element} */ (tap.target).closest("label")) return;
  if (isSecond(tap)) {
    tap.preventDefault();
    tap.stopPropagation();
  } else latest = tap;
}

addEventListener("click", filter, { capture: true });
