// What the lab's own panels are made of: a class as a chip, and an unfolding tree.
import { element } from "../dom.js";
import { classColour, letter, textOn } from "../palette.js";
import { svg } from "../svg.js";

export function swatch(index) {
  const colour = classColour(index);
  return element("span", { class: "ll-chip", style: `background: ${colour}; color: ${textOn(colour)}` }, letter(index));
}

/** The tree's levels (see core/symmetry/unfolding.py), with an x and y for each branch. Parents stand over their children. */
export function laidOut(levels, left, top, width, levelHeight) {
  const placed = levels.map((level, depth) => level.map((branch, at) => ({ ...branch, x: left + (width * (at + 0.5)) / level.length, y: top + depth * levelHeight })));
  for (let depth = placed.length - 2; depth >= 0; depth--) {
    placed[depth].forEach((branch, at) => {
      const children = placed[depth + 1].filter(({ parent }) => parent === at);
      for (const child of children) child.above = branch;
      branch.x = (children[0].x + children.at(-1).x) / 2;
    });
  }
  return placed;
}

/** A small picture of the tree. Dots under it say that it goes on to `depth`. */
export function thumbnail(levels, depth, theme) {
  const cut = levels.length <= depth && levels.length > 1;
  const width = Math.min(116, 22 * levels.at(-1).length);
  const placed = laidOut(levels, 60 - width / 2, 6, width, Math.min(26, (cut ? 31 : 37) / (levels.length - 1 || 1)));
  const r = (level) => Math.min(4.6, (0.46 * width) / level.length, 17 / levels.length);
  return svg("svg", { viewBox: "0 0 120 48", role: "img", "aria-label": `The walks of ${depth} steps, as a tree` },
    placed.flat().map(({ x, y, above }) => above && svg("path", { d: `M${x},${y}L${above.x},${above.y}`, stroke: theme.edge, "stroke-width": 0.8 })),
    placed.map((level) => level.map(({ x, y, colour }) => svg("circle", { cx: x, cy: y, r: r(level), fill: classColour(colour) }))),
    cut && [54, 60, 66].map((cx) => svg("circle", { cx, cy: 45.5, r: 1.1, fill: theme.soft })));
}
