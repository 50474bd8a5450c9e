// Opening a plan on this device, with a device link or a recovery link.

import { attempt } from "../actions/changes.js";
import { api } from "../core/api.js";
import { h } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { accept, loadFriends } from "../core/loading.js";
import { forget, state } from "../core/state.js";
import { heading, notice } from "../parts/basics.js";
import { Invalid, field, form, input, submitButton } from "../parts/forms.js";

const TOKEN_IN_LINK = /#\/(?:recover|transfer)\/([\w-]+)/;

/**
 * It asks first: a link preview must not spend the token, nor a stranger's link replace a plan unnoticed.
 * An app on the home screen has no address bar and its own cookies, so the link can be pasted too.
 * @param {string} linked The token in the address, if there is one.
 */
export function recoverPage(linked) {
  const submit = (values) => {
    const token = linked || values.get("link").match(TOKEN_IN_LINK)?.[1];
    if (!token) throw new Invalid(_("That is not a recovery link or a device link. Paste the whole link."));
    return attempt(async () => {
      const { me } = await api("POST", "sessions", { token });
      forget();
      accept(me);
      loadFriends();
      location.replace("#/day");
    });
  };
  const box = input({ name: "link", required: true, autocomplete: "off", autocapitalize: "none", inputmode: "url" });
  const hint = _("A device that has the plan makes either in its Settings.");
  return h(
    ".stack.narrow",
    heading(_("Bring your plan here")),
    h("p.intro", _("All your devices will show the same plan.")),
    state.me && notice(_("This device has a plan already, and will no longer open it.")),
    form(
      submit,
      !linked && field(_("Your recovery link or device link"), box, hint),
      submitButton(".button.primary", _("Use my plan on this device")),
    ),
  );
}
