// A drawn legend (see explorer/views/legend.py).
import { element } from "./dom.js";
import { GREY, classColour, nodeColour, textOn } from "./palette.js";
import { arrow, chip, hatching, label, svg } from "./svg.js";

function drawing({ shape, colour, text }, theme) {
  const [fill, stroke] = [nodeColour(colour, theme), colour === GREY ? theme.edge : classColour(colour)];
  const body = { fill, stroke: colour === GREY && theme.edge };
  const disc = (r, look) => svg("circle", { cx: 11, cy: 11, r, ...look });
  const written = label(11, 11, text, { fill: textOn(fill), "font-size": 11, "font-weight": 600 });
  const line = { d: "M1,11H25", stroke, "stroke-width": 2.5 };
  const patch = { x: 1, y: 4, width: 20, height: 14, rx: 2, stroke };
  const ring = { fill: "none", stroke: theme.ink, "stroke-width": 2 };
  return {
    node: () => [22, disc(8.5, body), written],
    square: () => [22, svg("rect", { x: 3.5, y: 3.5, width: 15, height: 15, ...body }), written],
    diamond: () => [22, svg("path", { d: "M11,1L21,11L11,21L1,11Z", ...body }), written],
    ring: () => [22, disc(6, body), disc(9.5, ring)],
    dial: () => [22, disc(6, body), disc(9, { ...ring, stroke: theme.grid }), svg("path", { d: "M11,2A9,9 0 1 1 2.4,13.8", ...ring })],
    line: () => [26, svg("path", line)],
    dashed: () => [26, svg("path", { ...line, "stroke-dasharray": "6 3" })],
    arrow: () => [26, arrow([1, 11], [24, 11], { stroke: colour === GREY ? theme.ink : stroke }, 7)],
    area: () => [22, svg("rect", { ...patch, fill: stroke, "fill-opacity": 0.3 })],
    hatched: () => [22, hatching(`ll-hatch${colour}`, stroke), svg("rect", { ...patch, fill: `url(#ll-hatch${colour})` })],
    classes: () => [40, chip(10, 11, 0, 8.5), chip(29, 11, 1, 8.5)],
  }[shape]();
}

export default function legend(root, link) {
  function entry(mark) {
    const [width, ...parts] = drawing(mark, link.theme);
    const picture = svg("svg", { viewBox: `0 0 ${width} 22`, "aria-hidden": true }, parts);
    return element("span", { "data-topic": mark.topic }, picture, mark.meaning);
  }
  return { update: ({ marks }) => root.replaceChildren(...marks.map(entry)) };
}
