// From a scene and one of its frames (see explorer/views/graph.py), in a pose (see graph_motion.js), to shapes.
import { namePlacer } from "./graph_names.js";
import { GREY, classColour, letter, mix, textOn } from "./palette.js";
import { box, textWidth } from "./shapes.js";

const FADE = 0.8;
const MOST_NAMES = 70;

function sample(count, at) {
  return Array.from({ length: count + 1 }, (_, index) => at(index / count));
}

function curve([ax, ay], [bx, by], bend) {
  if (!bend) return [[ax, ay], [bx, by]];
  const length = Math.hypot(bx - ax, by - ay) || 1;
  const [nx, ny] = [((ay - by) / length) * bend, ((bx - ax) / length) * bend];
  return sample(20, (t) => [ax + (bx - ax) * t + nx * 4 * t * (1 - t), ay + (by - ay) * t + ny * 4 * t * (1 - t)]);
}

function arc([x, y], radius, from, sweep) {
  return sample(32, (t) => [x + radius * Math.cos(from + sweep * t), y + radius * Math.sin(from + sweep * t)]);
}

function loop([x, y], angle, nodeRadius, nth) {
  const radius = Math.max(5, nodeRadius * (0.7 + 0.3 * nth));
  const reach = nodeRadius * 0.55 + radius;
  return arc([x + reach * Math.cos(angle), y + reach * Math.sin(angle)], radius, angle + Math.PI, 2 * Math.PI);
}

/** The direction from each node with the most room between its edges, found when first asked for. */
function freeDirections(scene, points) {
  let angles;
  return (node) => {
    if (!angles) {
      angles = points.map(() => []);
      for (const [a, b] of scene.edges) {
        if (a === b) continue;
        const angle = Math.atan2(points[b][1] - points[a][1], points[b][0] - points[a][0]);
        angles[a].push(angle);
        angles[b].push(angle > 0 ? angle - Math.PI : angle + Math.PI);
      }
    }
    const around = angles[node].sort((a, b) => a - b);
    let [best, widest] = [-Math.PI / 2, 0];
    around.forEach((angle, at) => {
      const gap = (around[at + 1] ?? around[0] + 2 * Math.PI) - angle;
      if (gap > widest + 0.01) [best, widest] = [angle + gap / 2, gap];
    });
    return best;
  };
}

function arrowhead(line, radius, size) {
  const end = line.at(-1);
  const distance = (point) => Math.hypot(point[0] - end[0], point[1] - end[1]);
  const from = line.findLast((point) => distance(point) > radius + size / 2) ?? line[0];
  const [dx, dy] = [0, 1].map((axis) => (from[axis] - end[axis]) / (distance(from) || 1));
  const at = (along, across) => [end[0] + dx * along - dy * across, end[1] + dy * along + dx * across];
  return [at(radius + 1, 0), at(radius + size, size * 0.4), at(radius + size, -size * 0.4)];
}

/** Each edge's line. Edges between the same two nodes fan out. */
export function edgeLines(scene, { points, radii, radius }, free = freeDirections(scene, points)) {
  const pair = ([a, b]) => Math.min(a, b) * points.length + Math.max(a, b);
  const [total, met] = [new Map(), new Map()];
  for (const edge of scene.edges) total.set(pair(edge), (total.get(pair(edge)) ?? 0) + 1);
  return scene.edges.map((edge) => {
    const [a, b] = edge;
    const [nth, count] = [met.get(pair(edge)) ?? 0, total.get(pair(edge))];
    if (count > 1) met.set(pair(edge), nth + 1);
    if (a === b) return loop(points[a], free(a), radii[a], nth);
    const gap = Math.max(5, radius * (scene.edge_labels.length ? 1.6 : 1)) * Math.min(1, 5 / count);
    return curve(points[a], points[b], (nth - (count - 1) / 2) * gap * (a < b ? 1 : -1));
  });
}

export function drawnEdges(scene, frame) {
  const [hidden, hiddenEdges] = [new Set(frame.hidden), new Set(frame.hidden_edges)];
  return [...scene.edges.keys()].filter((edge) => !hiddenEdges.has(edge) && !scene.edges[edge].some((end) => hidden.has(end)));
}

function middle(line, share) {
  if (line.length > 2) return line[Math.round((line.length - 1) * share)];
  return [0, 1].map((axis) => line[0][axis] + (line[1][axis] - line[0][axis]) * share);
}

function edgeShapes(scene, frame, pose, { theme, glow, free, focused, small }) {
  const { points, radii, radius } = pose;
  const [lit, dashed] = [new Set(frame.lit_edges), new Set(frame.dashed)];
  const lines = edgeLines(scene, pose, free);
  const width = Math.min(2.4, Math.max(0.6, radius / 9));
  const head = (line, node, fill) => ({ points: arrowhead(line, radii[node], 3 + width * 4), closed: true, fill });
  const [below, edges, words] = [[], [], []];

  for (const edge of drawnEdges(scene, frame)) {
    const [a, b] = scene.edges[edge];
    const dim = focused && !lit.has(edge) && !glow.edges.has(edge);
    const coloured = (frame.edge_classes[edge] ?? GREY) !== GREY;
    const own = coloured ? classColour(frame.edge_classes[edge]) : lit.has(edge) ? theme.ink : theme.edge;
    const stroke = dim ? mix(own, theme.paper, 0.6) : own;
    const layer = dim ? below : edges;
    if (glow.edges.has(edge)) below.push({ points: lines[edge], stroke: theme.glow, width: width * 3 + 4 });
    layer.push({ points: lines[edge], stroke, width: width * (coloured || lit.has(edge) ? 1.7 : 1), dashed: dashed.has(edge) });
    if (scene.directed && a !== b) layer.push(head(lines[edge], b, stroke));
    if (scene.edge_labels[edge] && radius >= 8) {
      const [x, y] = middle(lines[edge], scene.directed && a !== b ? 0.4 : 0.5);
      words.push({ x, y, text: scene.edge_labels[edge], size: small, fill: dim ? theme.edge : theme.ink, halo: theme.paper });
    }
  }
  for (const [a, b, index] of frame.links) {
    const span = Math.hypot(points[a][0] - points[b][0], points[a][1] - points[b][1]);
    const line = a === b ? loop(points[a], free(a), radii[a], 0) : curve(points[a], points[b], span * 0.12);
    edges.push({ points: line, stroke: classColour(index), width: width * 1.4 });
    if (a !== b) edges.push(head(line, b, classColour(index)));
  }
  return [below, edges, words].flat();
}

function nodeShapes(scene, frame, pose, { theme, bounds, glow, free, focused, small }) {
  const [lit, ringed, hidden, squares, diamonds] = [frame.lit, frame.ringed, frame.hidden, scene.squares, scene.diamonds].map((indices) => new Set(indices));
  const looped = new Set(drawnEdges(scene, frame).map((edge) => scene.edges[edge]).filter(([a, b]) => a === b).flat());
  const faded = new Map();
  const fade = (colour) => faded.get(colour) ?? faded.set(colour, mix(colour, theme.paper, FADE)).get(colour);
  const placeName = namePlacer(pose, bounds);
  const [halos, words, nodes] = [[], [], []];

  pose.points.forEach(([x, y], node) => {
    const [r, own, index, name] = [pose.radii[node], pose.colours[node], frame.classes[node] ?? GREY, scene.labels[node] ?? scene.names[node]];
    if (!r) return;
    const dim = focused && !lit.has(node) && !ringed.has(node) && !glow.nodes.has(node);
    const shade = (colour) => (dim ? fade(colour) : colour);
    function outline(reach) {
      if (squares.has(node)) return box(x - reach * 0.9, y - reach * 0.9, reach * 1.8, reach * 1.8);
      if (diamonds.has(node)) return { points: [[1, 0], [0, 1], [-1, 0], [0, -1]].map(([u, v]) => [x + u * reach * 1.2, y + v * reach * 1.2]), closed: true };
      return { x, y, r: reach };
    }
    nodes.push({ ...outline(r), fill: shade(own), stroke: r >= 6 && (index === GREY ? shade(theme.edge) : theme.paper), width: 1.5 });
    if (hidden.has(node)) return; // on its way out
    let reach = r;
    if (frame.values[node] != null) {
      const thick = Math.max(1.5, r * 0.2);
      nodes.push({ x, y, r: r + thick, stroke: shade(theme.grid), width: thick });
      const share = Math.min(1, frame.values[node]);
      if (share > 1e-6) nodes.push({ points: arc([x, y], r + thick, -Math.PI / 2, 2 * Math.PI * share), stroke: shade(theme.ink), width: thick });
      reach += thick * 1.5;
    }
    if (ringed.has(node)) nodes.push({ ...outline((reach += 4)), stroke: theme.ink, width: 2.5 });
    if (glow.nodes.has(node)) halos.push({ ...outline(reach + Math.min(7, 2 + r / 3)), fill: theme.glow });
    if (r < 6.5) return;

    const fits = (text) => Math.min(r * 1.05, (r * 1.6) / textWidth(text, 1));
    const named = scene.names_inside && !frame.badges[node] && fits(name) >= Math.min(10, r);
    const text = frame.badges[node] || (named ? name : index >= 0 && !scene.names_inside ? letter(index) : "");
    if (text) nodes.push({ x, y, text, size: text.length < 2 ? r * 1.05 : fits(text), bold: true, fill: dim ? theme.edge : textOn(own) });
    if (named || !name || (pose.points.length > MOST_NAMES && r < 13)) return;
    const shown = name.length > 24 ? `${name.slice(0, 23)}…` : name;
    const place = placeName(node, diamonds.has(node) ? reach * 1.15 : reach, free(node) + (looped.has(node) ? 1.25 : 0), textWidth(shown, small), small);
    if (place) words.push({ ...place, text: shown, size: small, fill: dim ? theme.edge : theme.soft, halo: theme.paper });
  });
  return [halos, words, nodes].flat();
}

/** `bounds` is the room for names, and `glow` holds the nodes and edges that are pointed at. */
export function graphPicture(scene, frame, pose, { theme, bounds, glow }) {
  const focused = frame.lit.length + frame.lit_edges.length > 0;
  const small = Math.min(22, Math.max(11, pose.radius * 0.72));
  const setting = { theme, bounds, glow, focused, small, free: freeDirections(scene, pose.points) };
  return [...edgeShapes(scene, frame, pose, setting), ...nodeShapes(scene, frame, pose, setting)];
}
