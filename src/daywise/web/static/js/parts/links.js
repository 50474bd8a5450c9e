// Making, showing and revoking private links. The server keeps only a digest, so the device remembers the link.

import { attempt } from "../actions/changes.js";
import { api } from "../core/api.js";
import { button, h, live } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { loadLinks } from "../core/loading.js";
import { sheet, toast } from "../core/overlay.js";
import { persist, state } from "../core/state.js";
import { field } from "./forms.js";

/** @param {string} label @param {{url: string, qr?: string}} link */
export function showLink(label, { url, qr }) {
  const input = h("input", { readonly: true, value: url, onfocus: () => input.select() });
  const copy = async () => {
    input.select();
    // The clipboard API is missing on plain HTTP.
    await (navigator.clipboard?.writeText(url).catch(() => {}) ?? document.execCommand("copy"));
    toast(_("Copied."));
  };
  const code = qr && h("img.qr", { src: qr, alt: _("The link as a QR code") });
  return [code, h(".inline", field(label, input), button(".button", _("Copy"), copy, { "data-key": `copy ${label}` }))];
}

/**
 * The link of one kind, or the button that makes it.
 * @param {"calendar" | "share" | "recovery"} kind
 * @param {{make: string, revoke: string, elsewhere: string}} words
 * @param {(link: Schemas["Link"]) => any} show
 */
export function linkControls(kind, words, show) {
  // A recovery link opens the plan to anyone, so no copy of it stays in the browser's storage.
  let unstored = null;
  const remember = (link) => {
    if (kind === "recovery") unstored = link;
    else persist({ links: { ...state.links, [kind]: link } });
    return loadLinks();
  };
  const make = () => attempt(async () => remember(await api("POST", `me/links/${kind}`)));
  const revoke = () =>
    attempt(async () => {
      await api("DELETE", `me/links/${kind}`);
      await remember(null);
      toast(_("Revoked. The link no longer works for anyone."));
    });
  const key = { "data-key": `${kind} link` };
  loadLinks();
  return live(".stack", () => {
    const link = unstored ?? state.links[kind];
    const isValid = link || state.validLinks?.[kind];
    return [
      link ? show(link) : button(".button.primary", words.make, make, key),
      isValid && !link && h("p.muted", words.elsewhere),
      isValid && button(".button.danger", words.revoke, revoke, key),
    ];
  });
}

export function recoverySheet() {
  const words = {
    make: _("Make a recovery link"),
    revoke: _("Revoke the recovery link"),
    elsewhere: _("You have one already. A new one replaces it."),
  };
  const show = (link) => [
    showLink(_("Recovery link"), link),
    h("p.muted", _("Put it in your notes or your password manager. It is shown only this once.")),
  ];
  sheet(
    _("Keep a way back to your plan"),
    h(
      "p",
      _(
        "Only this browser holds the key to your plan. A recovery link opens it again if the browser is cleared, and can be pasted into the app on your home screen.",
      ),
    ),
    h("p", _("Whoever has the link can change or delete your plan, so keep it to yourself.")),
    linkControls("recovery", words, show),
  );
}

export function calendarSheet() {
  const words = {
    make: _("Make a calendar link"),
    revoke: _("Revoke the calendar link"),
    elsewhere: _("A link from another device is still valid."),
  };
  const show = ({ url }) => [
    h("a.button.primary", { href: url.replace(/^https?/, "webcal") }, _("Subscribe in my calendar")),
    showLink(_("Calendar link"), { url }),
  ];
  sheet(
    _("Your plan in your calendar"),
    h("p", _("A subscription follows your plan as it changes. Anyone who has its link can read the plan.")),
    h("p.muted", _("Calendars can lag by hours. During the event, rely on this app.")),
    linkControls("calendar", words, show),
    h("a.button", { href: "api/me/plan.ics", download: "daywise.ics" }, _("Download it once")),
  );
}
