// The attendee's data: on a second device, in a file, or gone.

import { attempt, changeSettings } from "../actions.js";
import { api } from "../api.js";
import { button, h, live } from "../dom.js";
import { showLink } from "../links.js";
import { choice, sheet, toast } from "../overlay.js";
import { check, heading, loading, panel } from "../parts.js";
import { accept, forget, state } from "../state.js";

export function devicesPanel() {
  const move = () =>
    sheet(
      "Open on another device",
      h(
        "p",
        "This link works once, for 15 minutes. Whoever opens it can change or delete your plan, so keep it to yourself.",
      ),
      loading(api("POST", "me/links/transfer"), (link) => showLink("Private link", link)),
    );
  const signOut = () =>
    attempt(() => api("DELETE", "me/links/session").then(() => toast("Only this device has your plan now.")));
  return panel(
    "Devices",
    h("p.muted", "There is no account: this browser holds the key to your plan."),
    h(".tiles", button(".button", "Use another device", move), button(".button", "Sign out the others", signOut)),
  );
}

export function dataPanel() {
  const consent = async ({ target }) => {
    const { checked } = target;
    if (!(await changeSettings(() => ({ consent: checked })))) target.checked = !checked;
  };
  const erase = () =>
    attempt(async () => {
      await api("DELETE", "me");
      forget();
      location.hash = "#/welcome";
      toast("Everything has been deleted.");
    });
  const confirm = () =>
    sheet(
      "Delete everything?",
      h("p", "Your picks, plan, settings and links go from the server and from this device. This cannot be undone."),
      choice(".button.danger", "Delete for good", erase),
      choice(".button", "Keep my plan"),
    );
  return panel(
    "Your data",
    h("p.muted", "Your picks are private. They count in totals and in everyone’s suggestions, never by name."),
    live("div", () =>
      check("Researchers may use my picks, under a pseudonym", {
        checked: state.me.consent,
        onchange: consent,
        "data-key": "consent",
      }),
    ),
    h(
      ".tiles",
      h("a.button", { href: "api/me/export", download: "daywise.json" }, "Export my data"),
      button(".button.danger", "Delete my data", confirm),
    ),
  );
}

/** It asks first: a link preview must not spend the token, nor a stranger's link replace a plan unnoticed. */
export function transferPage(token) {
  const take = () =>
    attempt(async () => {
      const { me } = await api("POST", "sessions", { token });
      forget();
      accept(me);
      location.replace("#/day");
    });
  return h(
    ".stack.narrow",
    heading("Bring your plan here"),
    h("p.intro", "Both devices will show the same plan."),
    state.me && h("p.notice", "This device has a plan already, and will no longer open it."),
    button(".button.primary", "Use my plan on this device", take),
  );
}
