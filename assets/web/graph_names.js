// Where a node's name goes: inside the picture, and clear of the nodes and of the other names.
const TURNS = [0, 0.7, -0.7, 1.4, -1.4, 2.2, -2.2, Math.PI];

const overlap = (a, b) => Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;
const within = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * A function (node, reach, angle, width, height) that finds the middle of a name: `reach` from the node, as near to
 * the direction `angle` as there is room. It gives nothing if there is no room, and the tooltip has to serve.
 */
export function namePlacer({ points, radii }, { left, top, right, bottom }) {
  const inside = ([x, y]) => x >= left && x <= right && y >= top && y <= bottom;
  let taken;
  return (node, reach, angle, width, height) => {
    if (!inside(points[node])) return undefined;
    const disc = ([x, y], at) => (radii[at] && inside([x, y]) ? [{ x, y, halfWidth: radii[at] * 0.8, halfHeight: radii[at] * 0.8 }] : []);
    taken ??= points.flatMap(disc);
    const [[x, y], halfWidth, halfHeight] = [points[node], width / 2, height * 0.45];
    for (const turn of TURNS) {
      const [dx, dy] = [Math.cos(angle + turn), Math.sin(angle + turn)];
      const place = {
        x: within(x + dx * (reach + 4) + within(dx * 1.6, -1, 1) * halfWidth, left + halfWidth, right - halfWidth),
        y: within(y + dy * (reach + 3 + height / 2), top + halfHeight, bottom - halfHeight),
        halfWidth,
        halfHeight,
      };
      if (taken.some((other) => overlap(place, other))) continue;
      taken.push(place);
      return { x: place.x, y: place.y };
    }
    return undefined;
  };
}
