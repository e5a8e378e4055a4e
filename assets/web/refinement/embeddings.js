// A network's embeddings in the plane (see explorer/labs/refinement/networks.py). A spot is all nodes with one embedding.
import { textScale } from "../dom.js";
import { animate, between, ease } from "../motion.js";
import { classColour, letter } from "../palette.js";
import { chip, figure, label, scale, svg } from "../svg.js";
import { classTopic } from "../topics.js";

const LABELLED_SPOTS = 24;
const NAMES_IN_A_TIP = 12;
const LETTERS_IN_A_LABEL = 5;

const sizeOf = (spot) => spot.classes.reduce((sum, [, count]) => sum + count, 0);
const listed = (items, most) => items.slice(0, most).join(", ") + (items.length > most ? ", …" : "");

/** Classes that have collapsed into one spot share its disc. */
function pie(x, y, r, spot, theme) {
  const onRim = (turn) => `${x + r * Math.sin(2 * Math.PI * turn)},${y - r * Math.cos(2 * Math.PI * turn)}`;
  let end = 0;
  return spot.classes.map(([index, count]) => {
    const start = end;
    end += count / sizeOf(spot);
    const d = `M${x},${y}L${onRim(start)}A${r},${r} 0 ${end - start > 0.5 ? 1 : 0} 1 ${onRim(end)}Z`;
    return svg("path", { d, fill: classColour(index), stroke: theme.paper, "data-topic": classTopic(index) });
  });
}

function tip(spot) {
  const owners = spot.names.length > 1 ? ["first graph: ", "second graph: "] : ["nodes: "];
  const lines = spot.names.map((names, side) => (names.length ? owners[side] + listed(names, NAMES_IN_A_TIP) : ""));
  return [...lines.filter(Boolean), `at (${spot.at.join(", ")})`].join("\n");
}

export default function embeddings(root, link) {
  let [shown, progress, stop] = [undefined, 1, () => {}];

  const view = figure(root, link, ({ data, step, width, height, theme }) => {
    const spots = data.layers[Math.min(step, data.layers.length - 1)];
    const [size, roomy] = [textScale(), spots.length <= LABELLED_SPOTS];
    const largest = Math.max(...spots.map(sizeOf));
    const radius = Math.min(height / (spots.length > 3 ? 22 : 14), height / (4 * Math.sqrt(spots.length)));
    const x = scale([-1, 1], [radius + 56 * size, width - radius - 56 * size]);
    const y = scale([-1, 1], [height - radius - 36 * size, radius + 44 * size]);
    const drawn = [...spots].sort((a, b) => sizeOf(b) - sizeOf(a)).map((spot) => {
      const [u, v] = [0, 1].map((axis) => between(spot.origin[axis], spot.at[axis], ease(progress)));
      return { spot, cx: x(u), cy: y(v), r: Math.max(3, radius * (0.65 + 0.35 * Math.sqrt(sizeOf(spot) / largest))) };
    });
    const disc = ({ spot, cx, cy, r }) =>
      svg("g", { "data-tip": tip(spot), opacity: 0.94 },
        svg("circle", { cx, cy, r: r + 1.5, fill: theme.paper }),
        spot.classes.length > 1 ? pie(cx, cy, r, spot, theme) : chip(cx, cy, spot.classes[0][0], r));
    const caption = ({ spot, cx, cy, r }) => {
      const letters = spot.classes.length > 1 ? `${listed(spot.classes.map(([index]) => letter(index)), LETTERS_IN_A_LABEL)}: ` : "";
      const halo = { stroke: theme.paper, "stroke-width": 3, "paint-order": "stroke", "pointer-events": "none" };
      return label(cx, cy + r + 11 * size, letters + (spot.names.length > 1 ? spot.names.map((names) => names.length).join(" + ") : `×${sizeOf(spot)}`), halo);
    };
    const quiet = { fill: theme.soft, "font-size": 12.5 * size };
    return [
      svg("rect", { x: 0.5, y: 0.5, width: width - 1, height: height - 1, rx: 10, fill: "none", stroke: theme.grid }),
      label(12, 16 * size, "The nodes' embeddings, flattened onto a plane", { ...quiet, "text-anchor": "start" }),
      drawn.map(disc),
      roomy && largest > 1 && drawn.map(caption),
    ];
  });

  return {
    ...view,
    show(step) {
      const forwards = step === shown + 1;
      stop();
      [shown, progress] = [step, forwards ? 0 : 1];
      view.show(step);
      if (!forwards) return;
      stop = animate((share) => {
        progress = share;
        view.redraw();
      });
    },
    inspect: () => ({ spots: link.data.layers[Math.min(shown, link.data.layers.length - 1)] }),
  };
}
