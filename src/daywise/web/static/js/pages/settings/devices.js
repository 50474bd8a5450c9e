// The attendee's data: on a second device, in a file, or gone.

import { attempt, changeSettings } from "../../actions/changes.js";
import { api } from "../../core/api.js";
import { button, h, live } from "../../core/dom.js";
import { _ } from "../../core/i18n.js";
import { loadLinks } from "../../core/loading.js";
import { choice, sheet, toast } from "../../core/overlay.js";
import { forget, state } from "../../core/state.js";
import { deletionNote, loading, panel } from "../../parts/basics.js";
import { check } from "../../parts/forms.js";
import { recoverySheet, showLink } from "../../parts/links.js";

export function devicesPanel() {
  const signOut = () =>
    attempt(async () => {
      await api("DELETE", "me/links/session");
      toast(_("Only this device has your plan now. Device links and your recovery link no longer work."));
      await loadLinks();
    });
  return panel(
    _("Devices"),
    h("p.muted", _("There is no account: this browser holds the key to your plan.")),
    h(
      ".tiles",
      button(".button", _("Recovery link"), recoverySheet),
      button(".button", _("Use another device"), transferSheet),
      button(".button", _("Sign out the others"), signOut),
    ),
  );
}

const transferSheet = () =>
  sheet(
    _("Open on another device"),
    h(
      "p",
      _(
        "This link works once, for 15 minutes. Whoever opens it can change or delete your plan, so keep it to yourself.",
      ),
    ),
    loading(api("POST", "me/links/transfer"), (link) => showLink(_("Private link"), link)),
  );

export function dataPanel() {
  const onchange = async ({ target }) => {
    const { checked } = target;
    await changeSettings(() => ({ consent: checked }));
    target.checked = target.defaultChecked; // if it was saved, the box has been drawn afresh
  };
  const consent = () =>
    check(_("Researchers may use my picks, under a pseudonym"), {
      checked: state.me.consent,
      onchange,
      "data-key": "consent",
    });
  return panel(
    _("Your data"),
    h("p.muted", _("Your picks are private. They count in totals and in everyone’s suggestions, never by name.")),
    deletionNote(),
    live("div", consent),
    h(
      ".tiles",
      h("a.button", { href: "api/me/export", download: "daywise.json" }, _("Export my data")),
      button(".button.danger", _("Delete my data"), deletionSheet),
    ),
  );
}

function deletionSheet() {
  const erase = () =>
    attempt(async () => {
      await api("DELETE", "me");
      forget();
      location.hash = "#/welcome";
      toast(_("Everything has been deleted."));
    });
  sheet(
    _("Delete everything?"),
    h("p", _("Your picks, plan, settings and links go from the server and from this device. This cannot be undone.")),
    choice(".button.danger", _("Delete for good"), erase),
    choice(".button", _("Keep my plan")),
  );
}
