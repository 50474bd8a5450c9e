// Making, showing and revoking private links. The server keeps only a digest, so the device remembers the link.

import { attempt } from "./actions.js";
import { api } from "./api.js";
import { button, h, live } from "./dom.js";
import { toast } from "./overlay.js";
import { field, loading } from "./parts.js";
import { persist, state } from "./state.js";

export function showLink(label, { url, qr }) {
  const input = h("input", { readonly: true, value: url, onfocus: () => input.select() });
  const copy = async () => {
    input.select();
    // The clipboard API is missing on plain HTTP.
    await (navigator.clipboard?.writeText(url).catch(() => {}) ?? document.execCommand("copy"));
    copier.textContent = "Copied";
  };
  const copier = button(".button", "Copy", copy, { "aria-live": "polite" });
  return [qr && h("img.qr", { src: qr, alt: "The link as a QR code" }), h(".inline", field(label, input), copier)];
}

/** The link of one kind, or the button that makes it. `show` draws a link that exists. */
export function linkControls(kind, label, show) {
  const remember = (link) => persist({ links: { ...state.links, [kind]: link } });
  const counted = api("GET", "me/links").then(
    (links) => links[kind],
    () => (state.links[kind] ? 1 : 0),
  );
  return loading(counted, (valid) => {
    if (!valid) remember(null);
    const make = async () => {
      remember(await api("POST", `me/links/${kind}`));
      valid += 1;
    };
    const revoke = async () => {
      await api("DELETE", `me/links/${kind}`);
      remember(null);
      valid = 0;
      toast("Revoked. The link no longer works for anyone.");
    };
    return live(".stack", () => [
      state.links[kind]
        ? show(state.links[kind])
        : button(".button.primary", `Make a ${label}`, () => attempt(make), { "data-key": `${kind} link` }),
      valid && !state.links[kind] && h("p.muted", "A link from another device is still valid."),
      valid && button(".button.danger", `Revoke the ${label}`, () => attempt(revoke), { "data-key": `${kind} link` }),
    ]);
  });
}
