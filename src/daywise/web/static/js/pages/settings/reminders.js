// Reminders by Web Push, which each device turns on for itself.

import { api, ApiError } from "../../core/api.js";
import { h } from "../../core/dom.js";
import { _, locale } from "../../core/i18n.js";
import { toast } from "../../core/overlay.js";
import { persist } from "../../core/state.js";
import { loading, panel } from "../../parts/basics.js";
import { check } from "../../parts/forms.js";

export function remindersPanel() {
  const canPush = "serviceWorker" in navigator && "PushManager" in window;
  const instead = _(
    "This browser cannot show reminders. On an iPhone, add this app to the home screen first. Your calendar’s entries have alarms too.",
  );
  return panel(_("Reminders"), canPush ? loading(standing(), reminderSwitch) : h("p.muted", instead));
}

async function ownSubscription() {
  const registration = await navigator.serviceWorker.getRegistration();
  return registration?.pushManager.getSubscription();
}

/** They are on only if the browser still holds the subscription that the server has. */
async function standing() {
  /** @type {Schemas["Reminders"]} */
  const { key, endpoint } = await api("GET", "me/reminders");
  const own = endpoint && (await ownSubscription());
  return { key, isOn: Boolean(own) && own.endpoint === endpoint };
}

function reminderSwitch({ key, isOn }) {
  const onchange = async ({ target }) => {
    const wanted = target.checked;
    try {
      await (wanted ? turnOn(key) : turnOff());
      toast(wanted ? _("Reminders are on for this device.") : _("Reminders are off."));
    } catch (error) {
      target.checked = !wanted;
      toast(cause(error));
    }
  };
  return [
    check(_("Tell me when to leave, and when a session moves"), { checked: isOn, onchange }),
    h("p.muted", _("They reach this device through its browser’s push service, which cannot read them.")),
  ];
}

/** @param {string} key */
async function turnOn(key) {
  await Notification.requestPermission(); // first, since Safari asks only straight after a tap
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe(); // It may be for another key.
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
  await api("PUT", "me/reminders", subscription.toJSON());
  persist({ remindedIn: locale });
}

/** Subscribing again tells the server the page's language. */
export async function followLanguage() {
  if ((await standing()).isOn) await api("PUT", "me/reminders", (await ownSubscription()).toJSON());
  persist({ remindedIn: locale });
}

async function turnOff() {
  await api("DELETE", "me/reminders");
  persist({ remindedIn: "" });
  await (await ownSubscription())?.unsubscribe();
}

function cause(error) {
  if (error instanceof ApiError) return error.message;
  if (Notification.permission !== "granted") return _("Allow notifications for this site in your browser’s settings.");
  return _("Your browser’s push service did not answer.");
}
