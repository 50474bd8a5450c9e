// The switch between languages. The server words the page, so the choice is a cookie and takes a reload.

import { TIMEOUT_MS } from "../core/api.js";
import { button, h } from "../core/dom.js";
import { _, locale } from "../core/i18n.js";
import { choice, sheet, toast } from "../core/overlay.js";

const COOKIE = "daywise_language";
const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** Each language's own name, by its code. @type {Record<string, string>} */
const NAMES = JSON.parse(document.getElementById("languages").textContent);
const current = locale in NAMES ? locale : locale.split("-")[0];

const chosen = () => document.cookie.match(`(?:^|; )${COOKIE}=([^;]*)`)?.[1] ?? "";

/** Without a code, the browser's language holds again. @param {string} code */
function keep(code) {
  document.cookie = `${COOKIE}=${code}; Max-Age=${code ? YEAR_SECONDS : 0}; SameSite=Lax`;
}

/** The service worker answers from its copy of the page, so that is replaced first. */
async function renewPage() {
  const page = await fetch("./?renew", { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!page.ok) throw new Error("the server cannot give the page");
  for (const name of (await window.caches?.keys()) ?? []) {
    const cache = await caches.open(name);
    if (await cache.match("./", { ignoreVary: true })) await cache.put("./", page.clone());
  }
}

/** @param {string} code */
async function switchTo(code) {
  const before = chosen();
  keep(code);
  try {
    await renewPage();
  } catch {
    keep(before);
    toast(_("There is no connection just now."));
    return;
  }
  history.replaceState(history.state, "", location.pathname + location.hash); // a `lang` in the address would win
  location.reload();
}

function languageSheet() {
  const option = ([code, name]) => {
    const element = choice(code === current ? ".button.primary" : ".button", name, () => switchTo(code));
    return Object.assign(element, { lang: code, ariaCurrent: String(code === current) });
  };
  const caveat = _(
    "The translations were made by a language model, and may have mistakes. The programme is shown as its organisers wrote it.",
  );
  const followBrowser = chosen() && choice(".button.quiet", _("Follow my browser"), () => switchTo(""));
  sheet(_("Language"), h(".tiles", Object.entries(NAMES).map(option), followBrowser), h("p.muted", caveat));
}

export function languageButton() {
  if (chosen()) keep(chosen()); // Safari drops a script's cookie after a week
  const code = current.toUpperCase();
  return button(".button.language", code, languageSheet, { "aria-label": _("Language: {code}", { code }) });
}
