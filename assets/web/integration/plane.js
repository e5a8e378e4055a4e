// The plane of two variables, shaded by weight (see core/integration/analysis/region_pictures.py).
import { element, pointIn, textScale } from "../dom.js";
import { between } from "../motion.js";
import { channels, classChannels, classColour, mixChannels } from "../palette.js";
import { axes, brief, label, scale, svg } from "../svg.js";

export const [WEIGHT, NEGATIVE, QUERY] = [0, 5, 1];
const [PALEST, DEEPEST] = [0.1, 0.88];
const images = new WeakMap();

/** The channels of a shade from -1 to 1. Even the palest differs from the paper. */
export function tint(shade, theme) {
  return mixChannels(channels(theme.paper), classChannels(shade < 0 ? NEGATIVE : WEIGHT), between(PALEST, DEEPEST, Math.abs(shade)));
}

function image({ shades }, theme) {
  if (images.get(shades)?.paper !== theme.paper) {
    const canvas = element("canvas", { width: shades.length, height: shades.length });
    const bytes = shades.toReversed().flatMap((row) => row.flatMap((shade) => [...tint(shade, theme), 255]));
    canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(bytes), shades.length), 0, 0);
    images.set(shades, { paper: theme.paper, address: canvas.toDataURL() });
  }
  return images.get(shades).address;
}

/** The scale of one of the plane's variables, with `unit` for places in the unit square. A Boolean's has no ticks. */
export function axisOf(plane, booleans, side, range) {
  const axis = scale(plane.spans[side], range);
  return Object.assign(axis, { unit: scale([0, 1], range), boolean: booleans[side] }, booleans[side] && { ticks: () => [] });
}

/** Axes on which a Boolean's halves are called false and true. */
export function namedAxes(x, y, titles, theme) {
  const halves = (draw) => ["false", "true"].map((text, half) => draw(0.25 + half / 2, text));
  const look = { fill: theme.soft, "font-size": 12.5 * textScale() };
  return [
    axes(x, y, titles, theme),
    x.boolean && halves((at, text) => label(x.unit(at), y.range[0] + 13 * textScale(), text, look)),
    y.boolean && halves((at, text) => label(x.range[0] - 6, y.unit(at), text, { ...look, "text-anchor": "end" })),
  ];
}

export function outline(polygons, x, y) {
  return polygons.map((corners) => `M${corners.map(([u, v]) => `${x.unit(u).toFixed(2)},${y.unit(v).toFixed(2)}`).join("L")}Z`).join("");
}

/** The support is stroked under its shading. That hides the seams of its polygons, and leaves a thin one as a line. */
export function shaded(root, plane, x, y, theme, id) {
  const d = outline(plane.support, x, y);
  const [[left, right], [bottom, top]] = [x.range, y.range];
  function onpointermove(event) {
    const [across, up] = pointIn(root, event);
    const pixel = (share) => Math.max(0, Math.min(plane.shades.length - 1, Math.floor(share * plane.shades.length)));
    const weight = plane.shades[pixel(y.unit.invert(up))][pixel(x.unit.invert(across))] * plane.peak;
    const at = (axis, place, name) => `${name} = ${axis.boolean ? axis.invert(place) > 0 : brief(axis.invert(place))}`;
    event.target.dataset.tip = `${at(x, across, plane.names[0])}, ${at(y, up, plane.names[1])}${plane.peak ? `\nweight ≈ ${brief(weight, 2)}` : ""}`;
  }
  return svg("g", { "data-topic": "support" },
    svg("clipPath", { id }, svg("path", { d })),
    svg("path", { d, fill: "none", stroke: classColour(WEIGHT), "stroke-width": 3 }),
    svg("image", { href: image(plane, theme), x: left, y: top, width: right - left, height: bottom - top, preserveAspectRatio: "none", "clip-path": `url(#${id})`, onpointermove }));
}

export function heading(x, y, text) {
  return label(x, y, text, { "text-anchor": "start", "font-weight": 600 });
}
