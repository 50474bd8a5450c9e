// The day's route as a drawing, from the rooms' coordinates alone.

import { h, svg } from "./dom.js";
import { state } from "./state.js";
import { clock } from "./time.js";

const [WIDTH, HEIGHT, MARGIN] = [340, 260, 38];
const METRES_PER_DEGREE = 111_195;
const MOST_LANDMARKS = 12; // that get a name
const LETTER = 6.2; // the mean width of a label's letters

export const buildingName = (building) => (building && building.length < 4 ? `Building ${building}` : building);

/** Null unless the route has a place with coordinates. */
export function routeMap(visits) {
  const rooms = state.event.rooms.filter((room) => room.latitude != null);
  const spotOf = (room) => `${room.latitude} ${room.longitude}`;
  const legs = [];
  for (const visit of visits) {
    const room = rooms.find(({ name }) => name === visit.room);
    if (room && legs.at(-1)?.spot !== spotOf(room)) legs.push({ spot: spotOf(room), room, visit });
  }
  if (!legs.length) return null;

  // The whole venue gives bearings, unless the route would be lost in it.
  const [close, whole] = [projection(legs.map((leg) => leg.room)), projection(rooms)];
  const { project, scale } = legs.length === 1 || whole.scale > close.scale / 3.5 ? whole : close;
  const nameOf = (room) => (rooms.filter((other) => spotOf(other) === spotOf(room)).length > 1 && buildingName(room.building)) || room.name;
  const spots = new Map();
  legs.forEach((leg, k) => {
    if (!spots.has(leg.spot)) spots.set(leg.spot, { ...project(leg.room), name: nameOf(leg.room), numbers: [] });
    spots.get(leg.spot).numbers.push(k + 1);
  });
  const pins = [...spots.values()].map((spot) => {
    const text = spot.numbers.length > 4 ? `${spot.numbers.slice(0, 3).join("·")}…` : spot.numbers.join("·");
    return Object.assign(spot, { text, width: Math.max(22, 10 + 6.5 * text.length) });
  });
  separate(pins);

  const others = new Map(rooms.filter((room) => !spots.has(spotOf(room))).map((room) => [spotOf(room), room]));
  const isInside = ({ x, y }) => x > 0 && x < WIDTH && y > 20 && y < HEIGHT - 30;
  const landmarks = [...others.values()].map((room) => ({ ...project(room), name: nameOf(room), width: 6 })).filter(isInside);
  const metres = [5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000].findLast((step) => step * scale < 90) ?? 5;
  const taken = pins.map(({ x, y, width }) => [x - width / 2, y - 11, width, 22]);
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "A map of the route, which the list below repeats" },
    landmarks.map(({ x, y }) => svg("circle.other", { cx: x, cy: y, r: 3 })),
    legs.slice(1).map((leg, k) => arc(spots.get(legs[k].spot), spots.get(leg.spot))),
    pins.map(({ x, y, width, text }) => svg("g.pin", svg("rect", { x: x - width / 2, y: y - 11, width, height: 22, rx: 11 }), svg("text", { x, y: y + 4 }, text))),
    pins.map((pin) => label("name", pin, taken)),
    landmarks.slice(0, MOST_LANDMARKS).map((landmark) => label("name.faint", landmark, taken)),
    svg("path.scale", { d: `M12 ${HEIGHT - 14}v4h${metres * scale}v-4` }),
    svg("text.key", { x: 18 + metres * scale, y: HEIGHT - 9 }, `${metres} m`),
    svg("text.key", { x: WIDTH - 28, y: 16 }, "N ↑"),
  );
  return h("figure.map", drawing, h("ol.legend", legs.map(({ room, visit }) => h("li", h("b", clock(visit.start)), " ", nameOf(room)))));
}

function projection(rooms) {
  const squeeze = Math.cos((rooms[0].latitude * Math.PI) / 180);
  const east = (room) => room.longitude * squeeze * METRES_PER_DEGREE;
  const south = (room) => -room.latitude * METRES_PER_DEGREE;
  const [xs, ys] = [east, south].map((axis) => [Math.min(...rooms.map(axis)), Math.max(...rooms.map(axis))]);
  const scale = Math.min((WIDTH - 2 * MARGIN) / (xs[1] - xs[0]), (HEIGHT - 2 * MARGIN) / (ys[1] - ys[0]), 8);
  const centred = (value, [low, high], size) => size / 2 + (value - (low + high) / 2) * scale;
  return { scale, project: (room) => ({ x: centred(east(room), xs, WIDTH), y: centred(south(room), ys, HEIGHT) }) };
}

/** Nudges pins apart, where two rooms are too close for both to be read. */
function separate(pins) {
  for (const [k, pin] of pins.entries()) {
    const covers = (other) => Math.abs(other.x - pin.x) < (other.width + pin.width) / 2 && Math.abs(other.y - pin.y) < 23;
    const step = Math.sign(pin.y - (pins.slice(0, k).find(covers)?.y ?? 0)) || 1;
    while (pins.slice(0, k).some(covers)) pin.y += step;
  }
}

/** Each leg bows to its left, so that the way there and the way back stay apart. */
function arc(from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = (bow) => `${from.x + dx / 2 + dy * bow} ${from.y + dy / 2 - dx * bow}`;
  const heading = (Math.atan2(dy, dx) * 180) / Math.PI;
  return [
    svg("path.leg", { d: `M${from.x} ${from.y}Q${along(0.16)} ${to.x} ${to.y}` }),
    svg("path.arrow", { d: "M-4-4l8 4-8 4z", transform: `translate(${along(0.08)}) rotate(${heading})` }),
  ];
}

/** On the first side of the pin where it is inside the map and covers nothing. */
function label(kind, { x, y, width, name }, taken) {
  const text = name.length > 22 ? `${name.slice(0, 21)}…` : name;
  const size = text.length * LETTER;
  const left = Math.min(Math.max(4, x - size / 2), WIDTH - size - 4);
  const clear = Math.min(width, 22) / 2 + 2;
  const boxes = [[left, y + clear], [left, y - 14 - clear], [x + width / 2 + 3, y - 7], [x - width / 2 - 3 - size, y - 7]];
  const isFree = ([bx, by]) => bx > 0 && bx + size < WIDTH && taken.every(([tx, ty, tw, th]) => bx > tx + tw || bx + size < tx || by > ty + th || by + 14 < ty);
  const box = boxes.find(isFree);
  if (!box) return null;
  taken.push([...box, size, 14]);
  return svg(`text.${kind}`, { x: box[0] + size / 2, y: box[1] + 11 }, text);
}
