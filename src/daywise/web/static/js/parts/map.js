// The day's route as a drawing, on the floor plan or from the rooms' coordinates. Sizes are in the drawing's own units.

import { h, svg } from "../core/dom.js";
import { _, pgettext } from "../core/i18n.js";
import { state } from "../core/state.js";
import { clock } from "../core/time.js";
import { outsideLink } from "./basics.js";
import { look } from "./look.js";

const WIDTH = 340;
const HEIGHT = 260;
const MARGIN = 38;
const PICTURE_MARGIN = 8;
const COMPASS_HEIGHT = 20;
const SCALE_BAR_HEIGHT = 30;
const MAX_SCALE_BAR_WIDTH = 90;
const SCALE_BAR_METRES = [5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000];
const METRES_PER_DEGREE = 111_195;
const MAX_UNITS_PER_METRE = 8; // a single room has no extent, and would be magnified without end
const MAX_SHRINKING = 3.5; // of the route, for the sake of showing the whole venue

const PIN_HEIGHT = 22;
const PIN_PADDING = 10;
const DIGIT_WIDTH = 6.5;
const MAX_NUMBERS_ON_PIN = 4;
const LANDMARK_RADIUS = 3;
const MAX_NAMED_LANDMARKS = 12; // more names would crowd out the route
const LABEL_HEIGHT = 14;
const LABEL_GAP = 3;
const LETTER_WIDTH = 6.2; // the mean
const MAX_LABEL_LETTERS = 22;
const BOW = 0.16; // of a leg's length

/** A bare code, such as "K", needs the word. */
export const buildingName = (building) =>
  building && building.length < 4 ? _("Building {building}", { building }) : building;

/** Rooms in the same place are one spot. */
const spotOf = (room) => `${room.x} ${room.y}`;

/** Null unless the route has a room whose place is known. @param {{room: string, start: string}[]} visits */
export function routeMap(visits) {
  const floorPlan = look().floor_plan;
  const placed = state.event.rooms.filter((room) => room.x != null);
  return (floorPlan && drawRoute(visits, placed, floorPlan)) || drawRoute(visits, roomsOnEarth());
}

/** With metres to the east as `x` and to the south as `y`, by an equirectangular projection. */
function roomsOnEarth() {
  const rooms = state.event.rooms.filter((room) => room.latitude != null);
  const squeeze = Math.cos((rooms[0]?.latitude * Math.PI) / 180);
  return rooms.map((room) => ({
    ...room,
    x: room.longitude * squeeze * METRES_PER_DEGREE,
    y: -room.latitude * METRES_PER_DEGREE,
  }));
}

/** @param {Schemas["FloorPlanJson"]} [floorPlan] */
function drawRoute(visits, rooms, floorPlan) {
  const stops = stopsOf(visits, rooms);
  if (!stops.length) return null;

  // The whole venue gives bearings, unless the route would be lost in it.
  const close = projection(stops.map((stop) => stop.room));
  const whole = floorPlan ? projection(cornersOf(floorPlan), PICTURE_MARGIN) : projection(rooms);
  const { project, scale } = stops.length === 1 || whole.scale > close.scale / MAX_SHRINKING ? whole : close;
  const locate = (room) => ({ ...project(room), name: spotName(room, rooms) });

  const pinAt = pinsBySpot(stops, locate);
  const pins = [...pinAt.values()];
  separate(pins);
  const unvisited = rooms.filter((room) => !pinAt.has(spotOf(room)));
  const landmarks = floorPlan ? [] : landmarksOf(unvisited, locate);
  const taken = pins.map(pinBox);
  const drawing = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": _("A map of the route, which the list below repeats"),
    },
    floorPlan && picture(floorPlan, project, scale),
    landmarks.map(({ x, y }) => svg("circle.other", { cx: x, cy: y, r: LANDMARK_RADIUS })),
    stops.slice(1).map((stop, k) => leg(pinAt.get(stops[k].spot), pinAt.get(stop.spot))),
    pins.map(drawPin),
    pins.map((pin) => label("name", pin, taken)),
    landmarks.slice(0, MAX_NAMED_LANDMARKS).map((landmark) => label("name.faint", landmark, taken)),
    scaleBar(scale),
    !floorPlan && svg("text.key", { x: WIDTH - 28, y: 16 }, pgettext("north on a map", "N ↑")),
  );
  const legend = stops.map(({ room, visit }) => h("li", h("b", clock(visit.start)), " ", spotName(room, rooms)));
  const enlarged = floorPlan && outsideLink(floorPlan.picture, _("Open the floor plan"));
  return h(floorPlan ? "figure.map.pictured" : "figure.map", drawing, h("ol.legend", legend), enlarged);
}

const TOP_LEFT = { x: 0, y: 0 };
const cornersOf = ({ width, height }) => [TOP_LEFT, { x: width, y: height }];

const picture = ({ picture: href, width, height }, project, scale) =>
  svg("image", { href, ...project(TOP_LEFT), width: width * scale, height: height * scale });

/** The visits at which the attendee comes to another spot. */
function stopsOf(visits, rooms) {
  const stops = [];
  for (const visit of visits) {
    const room = rooms.find(({ name }) => name === visit.room);
    if (room && stops.at(-1)?.spot !== spotOf(room)) stops.push({ spot: spotOf(room), room, visit });
  }
  return stops;
}

function spotName(room, rooms) {
  const isShared = rooms.some((other) => other !== room && spotOf(other) === spotOf(room));
  return (isShared && buildingName(room.building)) || room.name;
}

/** From metres to the drawing, with these points in its centre. `scale` is in units per metre. */
function projection(points, margin = MARGIN) {
  const across = extent(points.map(({ x }) => x));
  const down = extent(points.map(({ y }) => y));
  const scale = Math.min((WIDTH - 2 * margin) / across.size, (HEIGHT - 2 * margin) / down.size, MAX_UNITS_PER_METRE);
  const project = ({ x, y }) => ({
    x: WIDTH / 2 + (x - across.middle) * scale,
    y: HEIGHT / 2 + (y - down.middle) * scale,
  });
  return { scale, project };
}

function extent(values) {
  const low = Math.min(...values);
  const high = Math.max(...values);
  return { size: high - low, middle: (low + high) / 2 };
}

/** Each pin carries the numbers of the stops at its spot. */
function pinsBySpot(stops, locate) {
  const pins = new Map();
  for (const { spot, room } of stops) {
    if (pins.has(spot)) continue;
    const numbers = stops.flatMap((stop, k) => (stop.spot === spot ? [k + 1] : []));
    const fits = numbers.length <= MAX_NUMBERS_ON_PIN;
    const text = fits ? numbers.join("·") : `${numbers.slice(0, MAX_NUMBERS_ON_PIN - 1).join("·")}…`;
    pins.set(spot, { ...locate(room), text, width: Math.max(PIN_HEIGHT, PIN_PADDING + DIGIT_WIDTH * text.length) });
  }
  return pins;
}

/** Nudges pins apart, where two rooms are too close for both to be read. */
function separate(pins) {
  for (const [k, pin] of pins.entries()) {
    const placed = pins.slice(0, k);
    const covers = (other) =>
      Math.abs(other.x - pin.x) < (other.width + pin.width) / 2 && Math.abs(other.y - pin.y) < PIN_HEIGHT + 1;
    const covered = placed.find(covers);
    if (!covered) continue;
    const step = Math.sign(pin.y - covered.y) || 1;
    while (placed.some(covers)) pin.y += step;
  }
}

function landmarksOf(rooms, locate) {
  const onePerSpot = new Map(rooms.map((room) => [spotOf(room), room]));
  return [...onePerSpot.values()]
    .map((room) => ({ ...locate(room), width: 2 * LANDMARK_RADIUS }))
    .filter(({ x }) => x > 0 && x < WIDTH)
    .filter(({ y }) => y > COMPASS_HEIGHT && y < HEIGHT - SCALE_BAR_HEIGHT);
}

const pinBox = ({ x, y, width }) => ({ x: x - width / 2, y: y - PIN_HEIGHT / 2, width, height: PIN_HEIGHT });

function drawPin(pin) {
  const outline = svg("rect", { ...pinBox(pin), rx: PIN_HEIGHT / 2 });
  return svg("g.pin", outline, svg("text", { x: pin.x, y: pin.y + 4 }, pin.text));
}

/** Each leg bows to its left, so that the way there and the way back stay apart. */
function leg(from, to) {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const besideMiddle = (bow) => `${from.x + dx / 2 + dy * bow} ${from.y + dy / 2 - dx * bow}`;
  const degrees = (Math.atan2(dy, dx) * 180) / Math.PI;
  return [
    svg("path.leg", { d: `M${from.x} ${from.y}Q${besideMiddle(BOW)} ${to.x} ${to.y}` }),
    // A quadratic curve gets half way to its control point.
    svg("path.arrow", { d: "M-4-4l8 4-8 4z", transform: `translate(${besideMiddle(BOW / 2)}) rotate(${degrees})` }),
  ];
}

function scaleBar(scale) {
  const metres = SCALE_BAR_METRES.findLast((step) => step * scale < MAX_SCALE_BAR_WIDTH) ?? SCALE_BAR_METRES[0];
  return [
    svg("path.scale", { d: `M12 ${HEIGHT - 14}v4h${metres * scale}v-4` }),
    svg("text.key", { x: 18 + metres * scale, y: HEIGHT - 9 }, _("{metres} m", { metres })),
  ];
}

function overlap(a, b) {
  const across = a.x <= b.x + b.width && b.x <= a.x + a.width;
  const down = a.y <= b.y + b.height && b.y <= a.y + a.height;
  return across && down;
}

/** On the first side of the marker where it is inside the map and covers nothing. Its box is added to `taken`. */
function label(kind, marker, taken) {
  const { x, y, name } = marker;
  const text = name.length > MAX_LABEL_LETTERS ? `${name.slice(0, MAX_LABEL_LETTERS - 1)}…` : name;
  const width = text.length * LETTER_WIDTH;
  const centred = Math.min(Math.max(4, x - width / 2), WIDTH - width - 4);
  const clearance = Math.min(marker.width, PIN_HEIGHT) / 2 + 2;
  const corners = [
    { x: centred, y: y + clearance },
    { x: centred, y: y - clearance - LABEL_HEIGHT },
    { x: x + marker.width / 2 + LABEL_GAP, y: y - LABEL_HEIGHT / 2 },
    { x: x - marker.width / 2 - LABEL_GAP - width, y: y - LABEL_HEIGHT / 2 },
  ];
  const box = corners
    .map((corner) => ({ ...corner, width, height: LABEL_HEIGHT }))
    .filter((one) => one.x > 0 && one.x + width < WIDTH)
    .find((one) => !taken.some((other) => overlap(one, other)));
  if (!box) return null;
  taken.push(box);
  return svg(`text.${kind}`, { x: box.x + width / 2, y: box.y + 11 }, text);
}
