// What the lab draws over a graph. Each part takes what the graph view gives an overlay, and returns shapes.
import { classColour, letter, textOn } from "../palette.js";
import { frameAt } from "../steps.js";
import chips from "./chips.js";

const MOST_PATHS = 12;
const TWIST = "#d55e00";

/** A dashed circle round each gadget of a Cai–Fürer–Immerman graph. */
function gadgets({ data, points, radius, theme }) {
  return data.gadgets.flatMap(({ nodes, twisted }) => {
    const [x, y] = [0, 1].map((axis) => nodes.reduce((sum, node) => sum + points[node][axis], 0) / nodes.length);
    const r = Math.max(...nodes.map((node) => Math.hypot(points[node][0] - x, points[node][1] - y))) + radius + 3;
    if (!twisted) return [{ x, y, r, stroke: theme.soft, width: 1.2, dashed: true }];
    return [{ x, y, r, stroke: TWIST, width: 3 }, { x, y: y - r - 9, text: "twist", size: 14, bold: true, fill: TWIST, halo: theme.paper }];
  });
}

/** A bent arrow between two nodes, with its pair's class on it. */
function step([ax, ay], [bx, by], index, radius, theme) {
  const length = Math.hypot(bx - ax, by - ay);
  if (length < 2 * radius + 12) return [];
  const [colour, bend, gap] = [classColour(index), Math.min(0.3, 40 / length), (radius + 5) / length];
  const at = (t) => [ax + (bx - ax) * t + (by - ay) * bend * 4 * t * (1 - t), ay + (by - ay) * t - (bx - ax) * bend * 4 * t * (1 - t)];
  const line = Array.from({ length: 21 }, (_, part) => at(0.7 * gap + ((1 - 1.4 * gap) * part) / 20));
  const [[ex, ey], [px, py], [x, y]] = [line[20], line[18], line[10]];
  const barb = (turn) => [ex + 11 * Math.cos(Math.atan2(py - ey, px - ex) + turn), ey + 11 * Math.sin(Math.atan2(py - ey, px - ex) + turn)];
  const [r, text] = [Math.max(8, radius * 0.55), letter(index)];
  return [
    { points: line, stroke: colour, width: 3 },
    { points: [barb(0.45), [ex, ey], barb(-0.45)], stroke: colour, width: 3 },
    { x, y, r, fill: colour, stroke: theme.paper, width: 1.5 },
    { x, y, text, size: r * Math.min(1.2, 2.2 / text.length), bold: true, fill: textOn(colour) },
  ];
}

/** The paths u–g–v of the group that is pointed at, or else of the first. */
function paths({ data, step: position, points, radius, topics, theme }) {
  const [[u, v], { groups }] = [data.paths.pair, frameAt(data.paths.rounds, position)];
  const { nodes, classes } = groups.find((_, at) => topics.has(`group:${at}`)) ?? groups[0];
  return nodes.slice(0, MOST_PATHS).flatMap((g) => [
    ...step(points[u], points[g], classes[0], radius, theme),
    ...step(points[g], points[v], classes[1], radius, theme),
  ]);
}

export default function overlay(given) {
  return [...gadgets(given), ...(given.data.chips ? chips(given) : []), ...(given.data.paths ? paths(given) : [])];
}
