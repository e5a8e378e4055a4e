// Nested polygons and an objective that is turned by dragging (see explorer/labs/lifting/polytope.py).
import { textScale, views } from "../dom.js";
import { classColour } from "../palette.js";
import { frameAt } from "../steps.js";
import { arrow, axes, draggable, figure, label, scale, svg, through } from "../svg.js";

const WIDEST = 1.7;
const FEW_CORNERS = 12;

/** A scale that holds the values with a margin, also if they are all the same. */
function fitted(values, range) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = high - low > 1e-9 * Math.abs(high) ? 0.1 * (high - low) : 0.5 * (Math.abs(high) || 1);
  return scale([low - margin, high + margin], range);
}

/** How far a pixel is outside a convex polygon, whose corners go anticlockwise on the screen. */
function clearance([x, y], corners) {
  return Math.max(...corners.map(([ax, ay], at) => {
    const [bx, by] = corners[(at + 1) % corners.length];
    return ((bx - ax) * (y - ay) - (by - ay) * (x - ax)) / (Math.hypot(bx - ax, by - ay) || 1);
  }));
}

const along = ([x, y], [dx, dy], length) => [x + dx * length, y + dy * length];

/** Move the player, which tells the formula and Python. */
function turnTo(channel, step) {
  const slider = [...views].find((view) => view.isConnected && view.link.data?.channel === channel)?.querySelector("input");
  if (!slider) return;
  slider.value = step;
  slider.dispatchEvent(new Event("input"));
}

export default function polytope(root, link) {
  let shown;

  function draw({ data, step, width, height, theme }) {
    const size = textScale();
    const [left, top, bottom] = [58 * size, 14, height - 44 * size];
    const right = Math.min(width - 34, left + WIDEST * (bottom - top));
    const outer = data.polygons[0].corners;
    const [x, y] = [fitted(outer.map(([a]) => a), [left, right]), fitted(outer.map(([, b]) => b), [bottom, top])];
    const pixel = ([a, b]) => [x(a), y(b)];

    // The axes have different scales, so the arrow is the objective's gradient in pixels: square to its level lines.
    const headings = data.costs.map(([a, b]) => {
      const gradient = [a / (x(1) - x(0)), b / (y(1) - y(0))];
      return gradient.map((part) => (data.maximise ? part : -part) / Math.hypot(...gradient));
    });
    const heading = frameAt(headings, step);
    const reach = Math.min(80, 0.18 * (bottom - top), 0.17 * (right - left));
    const inset = reach + 16;
    const spots = [top + inset, bottom - inset].flatMap((py) => [[left + inset, py], [width - 24 - inset, py]]);
    const room = spots.map((spot) => clearance(spot, outer.map(pixel)));
    const hub = spots[room.indexOf(Math.max(...room))];
    const tip = along(hub, heading, reach);
    const turn = ([px, py]) => {
      const agreement = headings.map(([dx, dy]) => dx * (px - hub[0]) + dy * (py - hub[1]));
      turnTo(data.follows, agreement.indexOf(Math.max(...agreement)));
    };

    const layers = data.polygons.map((polygon, depth) => {
      const at = frameAt(polygon.best, step);
      const inside = data.polygons.length - 1 - depth;
      return { ...polygon, inside, ink: classColour(polygon.colour), best: pixel(polygon.corners[at]), place: polygon.places[at] };
    });
    const body = ({ corners, ink, topic, title }) => svg("g", { "data-topic": topic, "data-tip": title },
      svg("path", { d: through(corners.map(pixel), true), fill: theme.paper }),
      svg("path", { d: through(corners.map(pixel), true), fill: ink, "fill-opacity": 0.4, stroke: ink, "stroke-width": 1.5 }));
    const dots = ({ corners, places, ink, title }) => corners.map((corner, at) =>
      svg("circle", { cx: x(corner[0]), cy: y(corner[1]), r: corners.length > FEW_CORNERS ? 2 : 3.5, fill: ink, stroke: "transparent", "stroke-width": 10, "data-tip": `${places[at]}, a corner of ${title}` }));
    const levelLine = ({ best, ink }) => svg("path", {
      d: through([-1, 1].map((way) => along(best, [heading[1], -heading[0]], way * (width + height)))),
      stroke: ink, "stroke-width": 1.2, "stroke-dasharray": "6 5", "pointer-events": "none" });
    const ring = ({ best, ink, inside, topic, title, place }) =>
      svg("circle", { cx: best[0], cy: best[1], r: 5.5 + 2 * inside, fill: ink, stroke: theme.paper, "stroke-width": 1.2, "data-topic": topic, "data-tip": `${place}, the optimum of ${title}` });

    const halo = { stroke: theme.paper, "stroke-width": 4, "paint-order": "stroke", "pointer-events": "none" };
    const named = [];
    const name = ({ best, place, inside }) => {
      const half = 3.6 * size * place.length;
      const gap = 12 + 2 * inside;
      const [px, py] = [best[0] + heading[0] * (gap + half), best[1] + heading[1] * (gap + 9 * size)];
      const spot = [Math.max(left + half + 2, Math.min(width - half, px)), Math.max(8 * size, Math.min(bottom - 9, py))];
      const isNear = (at, across) => Math.abs(at[0] - spot[0]) < across && Math.abs(at[1] - spot[1]) < 16 * size;
      const covers = layers.some((other) => other.place !== place && isNear(other.best, half + 6));
      const crowded = (named.length && covers) || named.some(([other, at]) => other === place || isNear(at, 2 * half));
      if (!crowded) named.push([place, spot]);
      return !crowded && label(...spot, place, { "font-weight": 600, ...halo });
    };

    shown = { hub, tip, step, optima: layers.map(({ place }) => place), corners: layers.map(({ places }) => places) };
    return [
      svg("clipPath", { id: "ll-polytope-plot" }, svg("rect", { x: left, y: top, width: right - left, height: bottom - top })),
      axes(x, y, data.titles, theme), layers.map(body),
      svg("g", { "clip-path": "url(#ll-polytope-plot)" }, layers.map(levelLine)),
      layers.map(dots), layers.map(ring), layers.map(name),
      svg("g", { "data-topic": "objective", ...draggable(root, turn, turn) },
        svg("circle", { cx: hub[0], cy: hub[1], r: reach, fill: "transparent", stroke: theme.edge, "stroke-dasharray": "1 5" }),
        svg("circle", { cx: tip[0], cy: tip[1], r: 13, fill: theme.glow, opacity: 0.7 }),
        svg("circle", { cx: hub[0], cy: hub[1], r: 3 }), arrow(hub, tip, { "stroke-width": 2.5 }, 11),
        label(hub[0], hub[1] + (heading[1] > 0 ? -16 : 16) * size, "drag me", { fill: theme.soft, "font-size": 12.5 * size, ...halo })),
    ];
  }

  return { ...figure(root, link, draw), inspect: () => shown };
}
