// The event's own look: its colour, logo, welcome and links.

import { h, live } from "../core/dom.js";
import { _ } from "../core/i18n.js";
import { state } from "../core/state.js";
import { outsideLink } from "./basics.js";

const USUAL_LOGO = new URL("../../icon.svg", import.meta.url).href;

/** What an earlier release stored has none. @returns {Partial<Schemas["LookJson"]>} */
export const look = () => state.event.look ?? {};

/** The style sheet falls back on its own colours wherever these are not set. */
export function paint() {
  const { palette } = look();
  const shades = {
    "--own-light": palette?.light,
    "--own-light-wash": palette?.light_wash,
    "--own-dark": palette?.dark,
    "--own-dark-wash": palette?.dark_wash,
    "--on-own-dark": palette && "var(--paper)",
  };
  for (const [name, shade] of Object.entries(shades)) document.documentElement.style.setProperty(name, shade ?? "");
}

export const logo = () => live(".emblem", () => h("img.logo", { src: look().logo ?? USUAL_LOGO, alt: "" }));

export const welcomeText = () => live("div", () => look().welcome && h("p.greeting", { dir: "auto" }, look().welcome));

export const eventLinks = () =>
  live(".chips.event-links", () => [
    look().site && outsideLink(look().site, _("The event’s site")),
    look().privacy && outsideLink(look().privacy, _("Privacy notice")),
  ]);
