// Two unfolding trees, one above the other. A step deeper, the new leaves grow out of their parents.
import { animate, between, ease } from "../motion.js";
import { classColour, textOn } from "../palette.js";
import { frameAt } from "../steps.js";
import { figure, label, svg } from "../svg.js";
import { nodeTopic } from "../topics.js";
import { laidOut } from "./pieces.js";

function tree(levels, { top, width, height, grown, depth, names, theme }) {
  const cut = levels.length <= depth && levels.length > 1;
  const largest = Math.min(20, height / (2.5 * Math.max(levels.length, 4)));
  const spread = Math.min(width - 8, 5 * largest * levels.at(-1).length);
  const levelHeight = Math.min(5 * largest, (height - 2 * largest - (cut ? 30 : 14)) / (levels.length - 1 || 1));
  const placed = laidOut(levels, (width - spread) / 2, top + largest + 4, spread, levelHeight);
  for (const leaf of placed.at(-1).filter(({ above }) => above)) {
    [leaf.x, leaf.y] = [between(leaf.above.x, leaf.x, grown), between(leaf.above.y, leaf.y, grown)];
  }
  const branch = ({ x, y, above }) => above && svg("path", { d: `M${x},${y}L${above.x},${above.y}`, stroke: theme.edge, "stroke-width": 1.3 });
  function disc({ x, y, node, colour, link, above }, r) {
    const [fill, name] = [classColour(colour), names[node]];
    const size = r * Math.min(1.25, 3 / name.length);
    return svg("g", { "data-topic": nodeTopic(name), "data-tip": link ? `${name}\nlink: ${link}` : name },
      link && r > 7 && label(between(x, above.x, 0.45), between(y, above.y, 0.45), link.slice(0, 8), { "font-size": 11, stroke: theme.paper, "stroke-width": 3, "paint-order": "stroke" }),
      svg("circle", { cx: x, cy: y, r, fill }), size >= 7 && label(x, y, name, { fill: textOn(fill), "font-size": size, "font-weight": 600 }));
  }
  const root = names[levels[0][0].node];
  return [
    label(4, top + 12, `Node ${root.length > 16 ? `${root.slice(0, 15)}…` : root}`, { "text-anchor": "start", "font-weight": 600 }),
    placed.flat().map(branch),
    placed.toReversed().map((level) => level.map((each) => disc(each, Math.min(largest, (0.47 * spread) / level.length)))),
    levels.length <= depth && label(width / 2, top + height - 14, cut ? "The levels below are too wide to draw." : "No neighbours, or too many to draw.", { fill: theme.soft }),
  ];
}

export default function trees(root, link) {
  let [grown, shown, stop] = [1];
  const view = figure(root, link, ({ data, step, width, height, theme }) => {
    const setting = { width, height: height / 2, grown, depth: frameAt(data.depths, step), names: data.names, theme };
    return frameAt(data.trees, step).map((levels, at) => tree(levels, { ...setting, top: (at * height) / 2 }));
  });
  return {
    ...view,
    show(step) {
      const deeper = step > shown;
      stop?.();
      [shown, grown] = [step, 1];
      view.show(step);
      if (!deeper) return;
      stop = animate((progress) => {
        grown = ease(progress);
        view.redraw();
      });
    },
    /** What is on the screen, for tests. */
    inspect: () => frameAt(link.data.trees, shown),
  };
}
