// The support shaded by weight, with the query hatched (see labs/integration/problem.py).
import { textScale } from "../dom.js";
import { classColour } from "../palette.js";
import { brief, figure, hatching, label, svg } from "../svg.js";
import { QUERY, axisOf, heading, namedAxes, outline, shaded, tint } from "./plane.js";

function colourBar({ shades, peak }, left, [bottom, top], theme) {
  const lowest = shades.some((row) => row.some((shade) => shade < 0)) ? -1 : 0;
  const stop = (shade) => svg("stop", { offset: (1 - shade) / (1 - lowest), "stop-color": `rgb(${tint(shade, theme).map(Math.round)})` });
  const look = { "text-anchor": "start", fill: theme.soft, "font-size": 12.5 * textScale() };
  const end = (shade, words) => (peak || !shade ? brief(shade * (peak ?? 0), 2) : words);
  return [
    svg("linearGradient", { id: "ll-weights", x2: 0, y2: 1 }, [1, 0, lowest].map(stop)),
    svg("rect", { x: left, y: top, width: 10, height: bottom - top, rx: 3, fill: "url(#ll-weights)" }),
    label(left + 14, top + 6, end(1, "most"), look), label(left + 14, bottom - 6, end(lowest, "least"), look),
    label(-(top + bottom) / 2, left + 22, "weight", { ...look, "text-anchor": "middle", transform: "rotate(-90)" }),
  ];
}

export default function region(root, link) {
  return figure(root, link, ({ data: { plane, booleans, title, samples }, width, height, theme }) => {
    const size = textScale();
    const [x, y] = [axisOf(plane, booleans, 0, [54 * size, width - 76 * size]), axisOf(plane, booleans, 1, [height - 42 * size, 32 * size])];
    const dot = ([u, v]) => svg("circle", { cx: x.unit(u), cy: y.unit(v), r: 2, fill: theme.ink, stroke: theme.paper, "stroke-width": 0.6 });
    return [
      heading(0, 11 * size, title), namedAxes(x, y, plane.names, theme),
      svg("path", { d: outline(plane.hatched, x, y), fill: "none", stroke: classColour(QUERY), "stroke-width": 7 }), // a rim, for a part too thin to hatch
      shaded(root, plane, x, y, theme, "ll-support"),
      hatching("ll-query", classColour(QUERY)),
      svg("path", { d: outline(plane.hatched, x, y), fill: "url(#ll-query)", "data-topic": "query", "pointer-events": "none" }),
      svg("g", { "pointer-events": "none" }, samples.map(dot)),
      colourBar(plane, x.range[1] + 12, y.range, theme),
    ];
  });
}
