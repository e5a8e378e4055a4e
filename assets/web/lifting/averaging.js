// An LP in three variables, its optima and the plane x₁ = x₂ (see explorer/labs/lifting/averaging.py).
import { textScale } from "../dom.js";
import { GROUND, LIFTED, classColour } from "../palette.js";
import { arrow, draggable, figure, label, svg, through } from "../svg.js";

const TILT = 0.42;
const AXES = [["x₁", [1.28, 0, 0]], ["x₂", [0, 1.28, 0]], ["x₃", [0, 0, 1.17]]];
const [OPTIMUM, SWAP, AVERAGE, LIFT] = [0, 1, 2, 3];
const dot = (one, other) => one.reduce((sum, value, at) => sum + value * other[at], 0);

export default function averaging(root, link) {
  let [azimuth, grip, shown] = [0.42, null, null];

  function rotate([x]) {
    grip ??= { x, azimuth };
    azimuth = grip.azimuth - (x - grip.x) / 150;
    view.redraw();
  }

  function draw({ data, step, width, height, theme }) {
    const [cos, sin] = [Math.cos(azimuth), Math.sin(azimuth)];
    const eye = [cos * Math.cos(TILT), sin * Math.cos(TILT), Math.sin(TILT)];
    const [across, up] = [[-sin, cos, 0], [-cos * Math.sin(TILT), -sin * Math.sin(TILT), Math.cos(TILT)]];
    const unit = Math.min((width - 150 * textScale()) / 1.42, height / 1.9);
    const pixel = (point) => {
      const offset = point.map((value) => value - 0.5);
      return [width / 2 + unit * dot(offset, across), height / 2 - unit * dot(offset, up) + 0.1 * unit];
    };
    const outline = (points, closed = true) => through(points.map(pixel), closed);
    const [ground, lifted] = [classColour(GROUND), classColour(LIFTED)];
    const halo = { stroke: theme.paper, "stroke-width": 4, "paint-order": "stroke" };

    const faces = (inFront) => data.faces.filter((_, at) => dot(data.normals[at], eye) > 0 === inFront).map((face) =>
      svg("path", { d: outline(face), fill: theme.ink, "fill-opacity": 0.045, stroke: inFront ? theme.soft : theme.blank, "stroke-width": inFront ? 1.5 : 1 }));
    const axis = ([name, end]) => [
      arrow(pixel([0, 0, 0]), pixel(end), { stroke: theme.edge, "stroke-width": 1 }, 6),
      label(...pixel(end.map((value) => 1.08 * value)), name, { fill: theme.soft, "font-size": 16 * textScale() }),
    ];
    const plane = svg("path", { d: outline(data.section), fill: lifted, "fill-opacity": step === LIFT ? 0.4 : 0.14, stroke: lifted, "stroke-opacity": step < AVERAGE ? 0.4 : 1, "data-topic": "lifted" });

    const marks = [
      { at: OPTIMUM, name: "optimum", fill: ground, topic: "optimum" },
      (step === SWAP || step === AVERAGE) && { at: SWAP, name: "swapped", fill: ground, topic: "swapped" },
      step >= AVERAGE && { at: step, name: step === LIFT ? "lifted optimum" : "average", fill: lifted, topic: "lifted" },
    ].filter(Boolean);
    const mark = ({ at, name, fill, topic }) => {
      const [x, y] = pixel(data.points[at]);
      const side = at < AVERAGE ? Math.sign(x - pixel(data.points[AVERAGE])[0]) : 0;
      const rise = (side ? -8 : at < AVERAGE ? -36 : 22) * textScale();
      const line = (text, row, look) => label(x + 12 * side, y + rise + 16 * textScale() * row, text, { "text-anchor": ["end", "middle", "start"][side + 1], ...halo, ...look });
      return svg("g", { "data-topic": topic, "data-tip": `${data.places[at]} scores ${data.values[at]}` },
        svg("circle", { cx: x, cy: y, r: 7, fill, stroke: theme.paper, "stroke-width": 1.5 }), line(name, 0, { "font-weight": 600 }), line(data.places[at], 1));
    };
    const chord = step === AVERAGE && svg("path", { d: outline(data.points.slice(0, 2), false), stroke: ground, "stroke-width": 4 });
    const foot = data.points[AVERAGE].map((value, at) => value + 0.04 * data.cost[at]);
    const head = foot.map((value, at) => value + (0.5 * data.cost[at]) / Math.hypot(...data.cost));

    shown = { azimuth, points: Object.fromEntries(marks.map(({ at, name }) => [name, data.places[at]])) };
    return svg("g", draggable(root, rotate, () => (grip = null)),
      svg("rect", { width, height, fill: "transparent" }), faces(false), AXES.map(axis), plane, faces(true), chord,
      arrow(pixel(foot), pixel(head), { "data-topic": "objective", "stroke-width": 2.5 }), marks.map(mark),
      label(4, height - 10, "drag to turn", { "text-anchor": "start", fill: theme.soft, "font-size": 12.5 * textScale() }));
  }

  const view = figure(root, link, draw);
  return { ...view, inspect: () => shown };
}
