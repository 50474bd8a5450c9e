// Every pick that the attendee has given, to review or take back.

import { setLevel } from "../actions.js";
import { button, h, live } from "../dom.js";
import { badge, empty, heading, linkTo, panel, pickButton } from "../parts.js";
import { state } from "../state.js";

const GROUPS = { must: "Must-gos", like: "Likes", attended: "Went to", skip: "Skipped" };

export function picksPage() {
  const item = (pick) =>
    h(
      "li.spread",
      h("h3", pick.cancelled ? [h("s", pick.title), " ", badge("Cancelled", ".warn")] : linkTo(pick)),
      pick.cancelled
        ? button(".button.small", "Remove", () => setLevel(pick.activity, null), {
            "aria-label": `Remove: ${pick.title}`,
          })
        : pickButton(pick, pick.level),
    );
  const group = ([level, title]) => {
    const picks = state.me.picks.filter((pick) => pick.level === level).sort((a, b) => a.title.localeCompare(b.title));
    return picks.length && panel(title, h("ul.items", picks.map(item)));
  };
  const none = () => empty("No picks yet", h("a.button.primary", { href: "#/browse" }, "Browse the programme"));
  return [
    heading("My picks", "Only you see these"),
    live(".stack.narrow", () => (state.me.picks.length ? Object.entries(GROUPS).map(group) : none())),
  ];
}
