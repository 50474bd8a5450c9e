// For the corridor: what is next, when to leave, where to go, and what to do when it goes wrong.

import { change } from "../actions.js";
import { button, h, icon, live } from "../dom.js";
import { buildingName, routeMap } from "../map.js";
import { closeSheet, sheet } from "../overlay.js";
import { empty, field, form, heading, linkTo, panel, pickButton, roomOptions, select } from "../parts.js";
import { isOn, isPast, isUnderWay, now, state, today, visits } from "../state.js";
import { clock, dayOf, length, longDay, minutesBetween, plus, span } from "../time.js";
import { flags, itemsOn, plainTimeline } from "../timeline.js";
import { changes } from "./day.js";

const RECENT_VISITS = 4;
const LATER_VISITS = 3;
const DELAYS = [5, 10, 15, 20, 30, 45, 60, 90, 120, 180]; // minutes
const USUAL_DELAY = 15;

export const nowPage = () => live(".stack", draw);

function draw() {
  const items = state.event.days.flatMap(itemsOn).filter((item) => !item.isBreak);
  const current = items.find(isOn);
  const [next, ...rest] = items.filter((item) => !isPast(item.start));
  const done = visits()
    .filter((visit) => isPast(visit.end))
    .slice(-RECENT_VISITS)
    .reverse();
  const later = rest.filter((item) => item.activity && item.day === next.day).slice(0, LATER_VISITS);
  const from = current ?? done[0];
  const way = next && routeMap(from?.day === next.day ? [from, next] : [next]);
  const nothing = isPast(state.event.ends)
    ? empty("The event is over", h("a.button", { href: "#/day" }, "Look back at your plan"))
    : empty("Nothing more is planned", h("a.button.primary", { href: "#/browse?view=for-you" }, "See suggestions"));
  const went = (visit) =>
    h(
      "li.spread",
      h("div", h("h3", linkTo(visit)), h("p.muted", `${dayOf(visit)}, ${span(visit)}`)),
      pickButton(visit, "attended"),
    );
  return [
    heading(`Now, ${clock(now())}`, longDay(today())),
    changes(),
    h(
      ".columns",
      h(
        ".stack",
        current && underWay(current),
        next ? upNext(next) : nothing,
        later.length && h("section", h("h2.divider", "After that"), plainTimeline(later)),
      ),
      h(
        ".stack.side",
        way && panel("The way there", way),
        done.length &&
          panel("Did you go?", h("p.muted", "It sharpens what is suggested next."), h("ul.items", done.map(went))),
      ),
    ),
  ];
}

function underWay(item) {
  const progress = h("progress", {
    max: minutesBetween(item.start, item.end),
    value: minutesBetween(item.start, now()),
    "aria-label": "Time gone",
  });
  return h(
    "section.panel.stack",
    h("p.lead", `On now · ${length(minutesBetween(now(), item.end))} left`),
    h("h2", item.activity ? linkTo(item) : item.title),
    h("p.meta", [item.room, span(item)].filter(Boolean).join(" · "), item.activity && flags(item)),
    progress,
    item.activity && h(".tiles", pickButton(item, "attended"), fullButton(item)),
  );
}

function upNext(item) {
  const leave = plus(item.start, -((item.walk ?? 0) + state.me.wishes.buffer));
  const verb = item.walk ? "Leave" : "Starts";
  const room = state.event.rooms.find(({ name }) => name === item.room);
  const where = room && whereIs(room);
  const until = minutesBetween(now(), item.walk ? leave : item.start);
  return h(
    "section.hero.stack",
    h("p.lead", "Next", item.day !== today() && ` · ${dayOf(item)}`),
    h("p.countdown", until > 0 ? `${verb} in ${length(until)}` : `${verb} now`),
    h("h2", item.activity ? linkTo(item) : item.title),
    h(
      "ul.facts",
      h("li", icon("now"), span(item)),
      item.room && h("li", icon("place"), h("span", h("b", item.room), where && ` · ${where}`)),
      item.walk && h("li", icon("walk"), `${item.walk} min walk: leave at ${clock(leave)}`),
      item.fallback && h("li", icon("swap"), h("span", "Fallback: ", linkTo(item.fallback))),
    ),
    item.activity && h("p.meta", flags(item)),
    isUnderWay() &&
      item.day === today() &&
      h(
        ".tiles",
        button(".button", "I’m running late", lateSheet, { "data-key": "late" }),
        item.activity && fullButton(item),
      ),
  );
}

/** The building and the floor, unless the room's name says them already. */
function whereIs({ name, building, floor }) {
  const house = buildingName(building);
  const namesFloor = /\b(deck|floor|level)s?\b/i.test(name);
  const floorName = floor ? `floor ${floor}` : "ground floor";
  const storey = floor != null && !namesFloor && floorName;
  return [!name.includes(house) && house, storey].filter(Boolean).join(", ");
}

const fullButton = ({ activity, title }) =>
  button(".button", "Room is full", () => change("Replanned.", "POST", "me/full", { activity }), {
    "aria-label": `Room is full: ${title}`,
    "data-key": `full ${activity}`,
  });

function lateSheet() {
  const submit = (values) => {
    closeSheet();
    change("Replanned.", "POST", "me/late", { minutes: Number(values.get("minutes")), room: values.get("room") });
  };
  const delays = DELAYS.map((minutes) => [minutes, `In ${length(minutes)}, at ${clock(plus(now(), minutes))}`]);
  sheet(
    "Running late",
    form(
      submit,
      field("When can you set off?", select(delays, USUAL_DELAY, { name: "minutes" })),
      field("From where?", select(roomOptions("Where I last was"), "", { name: "room" })),
      h("button.button.primary", "Replan the rest of my day"),
    ),
  );
}
