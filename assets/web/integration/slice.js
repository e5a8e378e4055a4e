// A slice that is dragged across an edge's region, and the message that it traces (see labs/integration/slices.py).
import { element, textScale } from "../dom.js";
import { between } from "../motion.js";
import { classColour } from "../palette.js";
import { frameAt } from "../steps.js";
import { brief, draggable, figure, label, scale, svg, through } from "../svg.js";
import { QUERY as SLICE, axisOf, heading, namedAxes, shaded } from "./plane.js";

const KEYS = { ArrowLeft: -0.02, ArrowRight: 0.02 };

function valueAt([places, values], at) {
  const after = places.findIndex((place) => place > at);
  if (after < 1) return values.at(after);
  return between(values[after - 1], values[after], (at - places[after - 1]) / (places[after] - places[after - 1]));
}

/** The stretches [from, to] of the unit square's height that lie in the support at u. */
function stretches(support, u) {
  return support.filter(([[start], [end]]) => start <= u && u < end).map(([a, b, c, d]) => {
    const share = (u - a[0]) / (b[0] - a[0]);
    return [between(a[1], b[1], share), between(d[1], c[1], share)];
  });
}

export default function slice(root, link) {
  let share = 0.62;
  let shown;
  const moveTo = (to) => {
    share = Math.max(0, Math.min(0.99999, to));
    view.redraw();
  };

  const view = figure(root, link, ({ data, step, width, height, theme }) => {
    const { plane, booleans, curve, peak, breaks } = frameAt(data.frames, step);
    const [size, colour, [receiver, sender]] = [textScale(), classColour(SLICE), plane.names];
    const [split, bottom] = [0.58 * height, height - 40 * size];
    const [x, y] = [axisOf(plane, booleans, 0, [54 * size, width - 16]), axisOf(plane, booleans, 1, [split - 14 * size, 38 * size])];
    const unit = peak || 1;
    const m = scale([Math.min(0, ...curve[1]) * unit, unit], [bottom, split + 18 * size]);
    const [place, at] = [x.unit(share), x.invert(x.unit(share))];
    const value = valueAt(curve, at) * unit;
    const points = curve[0].map((each, index) => [x(each), m(curve[1][index] * unit)]);
    const traced = [...points.filter(([across]) => across <= place), [place, m(value)]];
    const corner = ([u, v]) => svg("g", { "data-topic": "corner", "data-tip": `A corner at ${receiver} = ${brief(x.invert(x.unit(u)))}` },
      svg("path", { d: `M${x.unit(u)},${y.unit(v)}V${bottom}`, stroke: theme.edge, "stroke-dasharray": "1 4" }),
      svg("circle", { cx: x.unit(u), cy: y.unit(v), r: 3.5, fill: theme.ink }));
    const breakpoint = (each) => svg("circle", {
      cx: x(each), cy: m(valueAt(curve, each) * unit), r: 3.5, fill: theme.ink, "data-topic": "corner", "data-tip": `A new piece starts at ${receiver} = ${brief(each)}`,
    });
    const where = x.boolean ? String(at > 0) : brief(at, 3);
    shown = { at, value, handle: [place, y.range[1] - 6], ends: x.range, breaks, corners: plane.corners.map(([u]) => x.invert(x.unit(u))) };
    return [
      heading(0, 10 * size, `The slice at ${receiver} = ${where} weighs ${brief(value, 3)}${peak ? "" : " of the most"}`),
      namedAxes(Object.assign(scale([0, 1], x.range), { ticks: () => [] }), y, ["", sender], theme), namedAxes(x, m, [receiver, "message"], theme),
      shaded(root, plane, x, y, theme, "ll-edge"), plane.corners.map(corner),
      svg("g", { "data-topic": "message" },
        svg("path", { d: through(points), fill: "none", stroke: colour, "stroke-width": 1.5, opacity: 0.4 }),
        svg("path", { d: through([[x.range[0], m(0)], ...traced, [place, m(0)]], true), fill: colour, opacity: 0.15 }),
        svg("path", { d: through(traced), fill: "none", stroke: colour, "stroke-width": 2.5 })),
      breaks.map(breakpoint),
      svg("g", { ...draggable(root, ([across]) => moveTo(x.unit.invert(across))), "data-topic": "slice", stroke: colour },
        svg("path", { d: `M${place},${y.range[1] - 6}V${bottom}`, stroke: "transparent", "stroke-width": 24 }),
        svg("path", { d: `M${place},${y.range[1] - 6}V${bottom}` }),
        stretches(plane.support, share).map(([from, to]) => svg("path", { d: `M${place},${y.unit(from)}V${y.unit(to)}`, "stroke-width": 5 })),
        svg("circle", { cx: place, cy: m(value), r: 5, fill: colour }),
        svg("rect", { x: place - 15, y: y.range[1] - 15, width: 30, height: 16, rx: 8, fill: colour }),
        label(place, y.range[1] - 8, "◂ ▸", { stroke: "none", fill: "#14181f", "font-size": 12 })),
    ];
  });

  const onkeydown = (event) => KEYS[event.key] && moveTo(share + KEYS[event.key]);
  root.append(element("div", { class: "ll-slice-keys", role: "slider", tabindex: 0, "aria-label": "The slice's place", onkeydown }));
  return { ...view, inspect: () => shown };
}
