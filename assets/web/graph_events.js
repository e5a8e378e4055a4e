// What is under the pointer in a graph: by index, as Python is told of it, and as topics.
import { drawnEdges, edgeLines } from "./graph_picture.js";
import { classTopic, nodeTopic } from "./topics.js";

const REACH = { node: 3, edge: 7 };

function distanceToLine(line, [x, y]) {
  return line.slice(1).reduce((best, [bx, by], at) => {
    const [ax, ay] = line[at];
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
    const t = Math.max(0, Math.min(1, along));
    return Math.min(best, Math.hypot(ax + t * (bx - ax) - x, ay + t * (by - ay) - y));
  }, Infinity);
}

/** The item whose distance is the most negative, or -1. */
function nearest(items, distance) {
  return items.reduce((best, item) => (distance(item) < best[1] ? [item, distance(item)] : best), [-1, 0])[0];
}

/** The node at the pixel, or else the edge. Each is -1 for none. */
export function under(scene, frame, pose, [x, y]) {
  const { points, radii } = pose;
  const visible = [...points.keys()].filter((node) => radii[node] > 0);
  const node = nearest(visible, (at) => Math.hypot(points[at][0] - x, points[at][1] - y) - radii[at] - REACH.node);
  if (node >= 0) return { node, edge: -1 };
  const lines = edgeLines(scene, pose);
  return { node, edge: nearest(drawnEdges(scene, frame), (at) => distanceToLine(lines[at], [x, y]) - REACH.edge) };
}

/** Each node's name, with how many before it have that name: `Seen` in explorer/views/graph.py. */
export function seenNodes(scene) {
  const met = new Map();
  return scene.names.map((name) => [name, met.set(name, (met.get(name) ?? -1) + 1).get(name)]);
}

export function seenEdge(scene, edge) {
  const [[a, b], nodes] = [scene.edges[edge], seenNodes(scene)];
  return [nodes[a], nodes[b], scene.edges.slice(0, edge).filter(([u, v]) => u === a && v === b).length];
}

function ownTopics(scene, frame, node) {
  const lettered = frame.classes[node] >= 0 && !scene.names_inside;
  return [nodeTopic(scene.names[node]), ...(lettered ? [classTopic(frame.classes[node])] : [])];
}

export function topicsAt(scene, frame, { node, edge }) {
  const holding = Object.keys(frame.topics).filter((topic) => frame.topics[topic].nodes.includes(node) || frame.topics[topic].edges.includes(edge));
  return node < 0 ? holding : [...ownTopics(scene, frame, node), ...holding];
}

/** The nodes and edges that the topics light. In the graph under the pointer, that is only the node's own class. */
export function litBy(scene, frame, topics, isSource) {
  const parts = isSource ? [] : Object.keys(frame.topics).filter((topic) => topics.has(topic)).map((topic) => frame.topics[topic]);
  const named = topics.size ? [...scene.names.keys()].filter((node) => ownTopics(scene, frame, node).some((topic) => topics.has(topic))) : [];
  return { nodes: new Set([...named, ...parts.flatMap((part) => part.nodes)]), edges: new Set(parts.flatMap((part) => part.edges)) };
}
