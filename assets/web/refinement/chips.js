// Beside each node, a bag with its neighbours' colours as chips. They fly in, and the bag takes the node's next colour.
import { graphPicture } from "../graph_picture.js";
import { between, ease } from "../motion.js";
import { classColour, letter, mix, textOn } from "../palette.js";
import { textWidth } from "../shapes.js";
import { frameAt } from "../steps.js";
import { COLLECT, COLOUR, clock, done } from "./beats.js";

const ONE_BY_ONE = 5;
const DIRECTIONS = 16;
const CROWDED = 11; // a radius, in pixels, below which only single nodes show their bags
const PADDING = 3;

/** A collection as it is written: lists of parts that belong together, which are chips {index} and words {text}. */
export function written({ collection, more }) {
  const oneByOne = collection.reduce((sum, [, , times]) => sum + times, 0) <= ONE_BY_ONE;
  const items = collection.flatMap(([index, link, times]) => {
    const chip = [...(link ? [{ text: link.length > 12 ? `${link.slice(0, 11)}…` : link }] : []), { index }];
    return oneByOne || times === 1 ? Array(times).fill(chip) : [[...chip, { text: `×${times.toLocaleString("en")}` }]];
  });
  return items.length ? [...items, ...(more ? [[{ text: "…" }]] : [])] : [[{ text: "none" }]];
}

function bagOf(node, entry, r) {
  let width = PADDING;
  const parts = written(entry).flat().map((part) => {
    const own = part.text ? textWidth(part.text, r * 1.4) + 4 : 2 * r + 1;
    width += own;
    return { ...part, along: width - own / 2 };
  });
  return { node, entry, parts, halfWidth: (width + PADDING) / 2, halfHeight: r + PADDING };
}

/** Boxes that a bag should keep clear of, each with the cost of covering it. */
function obstacles(given) {
  const box = (x, y, halfWidth, halfHeight, cost) => ({ x, y, halfWidth, halfHeight, cost });
  const { scene, frame, points, radius, theme, bounds } = given;
  if (points.length > 70) return [];
  const words = graphPicture(scene, frame, given, { theme, bounds, glow: { nodes: new Set(), edges: new Set() } }).filter(({ halo }) => halo);
  const along = ([a, b]) => [1, 2, 3, 4, 5, 6, 7].map((part) => box(...[0, 1].map((axis) => between(points[a][axis], points[b][axis], part / 8)), 3, 3, 1));
  return [
    ...points.map(([x, y]) => box(x, y, radius * 0.9, radius * 0.9, 40)),
    ...words.map(({ x, y, text, size }) => box(x, y, textWidth(text, size) / 2 + 1, size / 2, 25)),
    ...scene.edges.slice(0, 200).flatMap(along),
  ];
}

/** Give each bag the place round its node where it covers least. Above is best, and then below. */
function place(bags, given) {
  const { points, radius, bounds } = given;
  const taken = obstacles(given);
  for (const bag of bags) {
    const [[x, y], { halfWidth, halfHeight }] = [points[bag.node], bag];
    const spots = Array.from({ length: DIRECTIONS }, (_, turn) => {
      const [dx, dy] = [Math.sin((2 * Math.PI * turn) / DIRECTIONS), -Math.cos((2 * Math.PI * turn) / DIRECTIONS)];
      const reach = radius + halfHeight + 4;
      const spot = { x: x + dx * reach + Math.max(-1, Math.min(1, 1.5 * dx)) * (halfWidth - halfHeight), y: y + dy * reach };
      const covered = taken.filter((other) => Math.abs(other.x - spot.x) < other.halfWidth + halfWidth && Math.abs(other.y - spot.y) < other.halfHeight + halfHeight);
      const outside = spot.x - halfWidth < bounds.left || spot.x + halfWidth > bounds.right || spot.y - halfHeight < bounds.top || spot.y + halfHeight > bounds.bottom;
      return { ...spot, cost: covered.reduce((sum, { cost }) => sum + cost, (outside ? 100 : 0) + 0.6 * Math.abs(dx) + 0.1 * dy) };
    });
    Object.assign(bag, spots.reduce((best, spot) => (spot.cost < best.cost ? spot : best)));
    taken.push({ ...bag, halfWidth: halfWidth + 2, cost: 40 });
  }
  return bags;
}

function outline({ x, y, halfWidth, halfHeight: r }) {
  const end = (side) => Array.from({ length: 11 }, (_, part) => [x + side * (halfWidth - r + r * Math.sin((Math.PI * part) / 10)), y - side * r * Math.cos((Math.PI * part) / 10)]);
  return { points: [...end(1), ...end(-1)], closed: true };
}

function shapesOf(bag, r, { scene, frame, points, theme }) {
  const [arrived, coloured, next] = [ease(done(COLLECT)), done(COLOUR), classColour(bag.entry.new)];
  const neighbours = arrived < 1 ? scene.edges.filter((ends) => ends.includes(bag.node)).map(([a, b]) => a + b - bag.node) : [];
  const shapes = [{ ...outline(bag), fill: mix(theme.paper, next, 0.2 * coloured), stroke: mix(theme.edge, next, coloured), width: 1 + coloured }];
  for (const { index, text, along } of bag.parts) {
    const home = [bag.x - bag.halfWidth + along, bag.y];
    if (text) {
      if (arrived === 1) shapes.push({ x: home[0], y: home[1], text, size: r * 1.4, fill: theme.ink });
      continue;
    }
    const sender = neighbours.findIndex((other) => other !== bag.node && frame.classes[other] === index);
    const from = sender < 0 ? home : points[neighbours.splice(sender, 1)[0]];
    const [x, y] = home.map((end, axis) => between(from[axis], end, arrived));
    const [fill, name] = [classColour(index), letter(index)];
    shapes.push({ x, y, r, fill, stroke: theme.paper, width: 1 }, { x, y, text: name, size: r * Math.min(1.35, 2.2 / name.length), bold: true, fill: textOn(fill) });
  }
  return shapes;
}

let laidOut = {};

export default function chips(given) {
  const { data, step, points, radius, frame, scene, topics } = given;
  const round = frameAt(data.chips, step);
  const r = Math.max(6.5, Math.min(18, radius * 0.42));
  const lit = new Set(frame.lit);
  const single = (node) => node === round.example || topics.has(`node:${scene.names[node]}`);
  const wanted = (node) => single(node) || (radius >= CROWDED && (!lit.size || lit.has(node)));
  const asked = round.entries.flatMap((entry) => entry.nodes.filter(wanted).map((node) => [node, entry]));
  const signature = JSON.stringify([radius, points.slice(0, 70), asked.map(([node]) => [node, points[node]])]);
  if (laidOut.round !== round || laidOut.signature !== signature) {
    const bags = place(asked.map(([node, entry]) => bagOf(node, entry, r)), given);
    // Where the bags would cover nodes, names or each other, one of them has to stand for all.
    const crowded = bags.filter(({ cost }) => cost >= 25).length > bags.length / 4;
    laidOut = { round, signature, bags, crowded };
  }
  const bags = laidOut.bags.filter(({ node }) => !laidOut.crowded || single(node));
  clock.bags = new Map(bags.map(({ node, x, y }) => [node, [x, y]]));
  return clock.time <= COLLECT ? [] : bags.flatMap((bag) => shapesOf(bag, r, given));
}
