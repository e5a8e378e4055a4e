// A pose is how a graph's nodes stand on the screen: {ids, points, radii, colours, radius}, with a radius of 0 for
// one that is hidden. Nodes move from one pose to the next by their ids, so also from one scene to the next.
import { between, ease } from "./motion.js";
import { mix } from "./palette.js";

const MOST = { nodes: 500, edges: 2500 };

/** Whether the graph is small enough to be drawn at every frame of a movement. */
export function canMove(scene) {
  return scene.names.length <= MOST.nodes && scene.edges.length <= MOST.edges;
}

export function poseBetween(from, to, progress) {
  if (!from || progress === 1) return to;
  const [share, places] = [ease(progress), new Map(from.ids.map((id, node) => [id, node]))];
  const earlier = to.ids.map((id) => places.get(id));
  return {
    ...to,
    points: to.points.map((point, node) => point.map((end, axis) => between(from.points[earlier[node]]?.[axis] ?? end, end, share))),
    radii: to.radii.map((end, node) => between(from.radii[earlier[node]] ?? 0, end, share)),
    colours: to.colours.map((end, node) => mix(from.colours[earlier[node]] ?? end, end, share)),
  };
}
