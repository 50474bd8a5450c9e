// Line drawings on a grid of 24 by 24.

import { svg } from "./dom.js";

const ICONS = {
  now: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3.5 2",
  day: "M6 15a6 6 0 0 1 12 0M2 15h20M7 20h10M12 3v2.5M4.5 6.5l1.7 1.7M19.5 6.5l-1.7 1.7",
  browse: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5",
  friends: "M9 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM2 21a7 6 0 0 1 14 0M16 4.5a3.6 3.6 0 0 1 0 7M19 15.5q3 1.8 3 5.5",
  settings: "M4 7h9M19 7h1M4 17h1M11 17h9M16 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM8 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  like: "M12 20S3.5 15 3.5 9.2A4.6 4.6 0 0 1 12 6.8a4.6 4.6 0 0 1 8.5 2.4C20.5 15 12 20 12 20z",
  must: "M12 3l2.7 5.8 6.3.8-4.6 4.4 1.2 6.3L12 17.2l-5.6 3.1L7.6 14 3 9.6l6.3-.8z",
  skip: "M6 6l12 12M18 6L6 18",
  attended: "M5 13l4.5 4.5L19 7",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  walk: "M13 3.2a.9.9 0 1 0 0 1.8.9.9 0 0 0 0-1.8zM9 21l2.5-6.5M15 21v-4l-3.5-3 1-6L8 10v3M12.5 8l2 3.5 3 1",
  place: "M12 21s-7-6.2-7-11a7 7 0 0 1 14 0c0 4.8-7 11-7 11zM12 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  cup: "M4 9h13v6a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5zM17 11h1a3 3 0 0 1 0 6h-1.5M8 3v3M13 3v3",
  spark: "M12 3q1 8 9 9-8 1-9 9-1-8-9-9 8-1 9-9z",
  calendar: "M4 6h16v15H4zM4 11h16M8 3v5M16 3v5",
  print: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 14h10v7H7z",
  back: "M15 5l-7 7 7 7",
  add: "M12 5v14M5 12h14",
  out: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  ticket: "M3 6h18v4a2 2 0 0 0 0 4v4H3v-4a2 2 0 0 0 0-4zM14 6v2M14 11v2M14 16v2",
  alert: "M12 4L2.5 20h19zM12 10v4.5M12 17.3v.2",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
