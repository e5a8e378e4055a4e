// Small helpers for a lab's own figures in SVG.
import { element, exportMenu, onResize, pointIn, textScale, tooltip } from "./dom.js";
import { FONT, classColour, letter, textOn, themeOf } from "./palette.js";
import { classTopic, lightElements } from "./topics.js";

/** An SVG element. Attributes that are false or undefined are left out, and children may come in lists. */
export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** Text, centred on the point unless the attributes say otherwise. */
export function label(x, y, text, attributes = {}) {
  return svg("text", { x, y, dy: "0.35em", "text-anchor": "middle", ...attributes }, text);
}

/** A class as the graph view draws it. It lights that class everywhere. */
export function chip(x, y, index, r = 10) {
  const [fill, text] = [classColour(index), index < 0 ? "" : letter(index)];
  const look = { fill: textOn(fill), "font-size": r * Math.min(1.15, 2.2 / (text.length || 1)), "font-weight": 600 };
  return svg("g", { "data-topic": index >= 0 && classTopic(index) }, svg("circle", { cx: x, cy: y, r, fill }), label(x, y, text, look));
}

/** The `d` of a path through the points. */
export function through(points, closed = false) {
  return points.length ? `M${points.map(([x, y]) => `${x.toFixed(2)},${y.toFixed(2)}`).join("L")}${closed ? "Z" : ""}` : "";
}

export function arrow([ax, ay], [bx, by], attributes = {}, size = 9) {
  const angle = Math.atan2(by - ay, bx - ax);
  const barb = (turn) => [bx - size * Math.cos(angle + turn), by - size * Math.sin(angle + turn)];
  const d = through([[ax, ay], [bx, by]]) + through([barb(0.45), [bx, by], barb(-0.45)]);
  return svg("path", { d, fill: "none", stroke: "currentColor", "stroke-width": 2, ...attributes });
}

/** A pattern of stripes, for `fill: "url(#id)"`. */
export function hatching(id, stroke) {
  const pattern = { id, width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
  return svg("pattern", pattern, svg("path", { d: "M3,0V6", stroke, "stroke-width": 1.5 }));
}

/** A linear map from values to pixels, with `invert(pixel)`, `ticks(about)` at round values, and its `range`. */
export function scale([low, high], [start, end]) {
  const span = high - low || 1;
  function ticks(about = 5) {
    const power = 10 ** Math.floor(Math.log10(span / about));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power * 1.4 >= span / about);
    const [first, last] = [Math.ceil(low / step - 1e-9), Math.floor(high / step + 1e-9)];
    return Array.from({ length: last - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(12)));
  }
  const invert = (pixel) => low + ((pixel - start) / (end - start)) * span;
  return Object.assign((value) => start + ((value - low) / span) * (end - start), { invert, ticks, range: [start, end] });
}

export const brief = (value, digits = 4) => String(Number(value.toPrecision(digits))).replace("-", "−");

/** Two scales' axes, with ticks and titles. They need 52 pixels to the left and 40 below, times `textScale()`. */
export function axes(x, y, [xTitle, yTitle], theme) {
  const [[left, right], [bottom, top], size] = [x.range, y.range, textScale()];
  const xTick = (value) => [svg("path", { d: `M${x(value)},${bottom}v4`, stroke: theme.edge }), label(x(value), bottom + 13 * size, brief(value, 8))];
  const yTick = (value) => [svg("path", { d: `M${left},${y(value)}h-4`, stroke: theme.edge }), label(left - 7, y(value), brief(value, 8), { "text-anchor": "end" })];
  return svg("g", { fill: theme.soft, "font-size": 12.5 * size },
    svg("path", { d: through([[left, top], [left, bottom], [right, bottom]]), fill: "none", stroke: theme.edge }),
    x.ticks(Math.max(2, (right - left) / (90 * size))).map(xTick), y.ticks(Math.max(2, (bottom - top) / (60 * size))).map(yTick),
    label((left + right) / 2, bottom + 31 * size, xTitle, { "font-size": 14 * size }),
    label(-(top + bottom) / 2, left - 43 * size, yTitle, { "font-size": 14 * size, transform: "rotate(-90)" }));
}

/** Attributes that make an element a handle. `move` and `drop` get the pointer's place in the root, and may redraw it. */
export function draggable(root, move, drop = () => {}) {
  function onpointerdown(event) {
    event.preventDefault();
    const dragging = new AbortController();
    addEventListener("pointermove", (next) => move(pointIn(root, next)), { signal: dragging.signal });
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, (last) => {
        dragging.abort();
        if (name === "pointerup") drop(pointIn(root, last));
      }, { signal: dragging.signal });
    }
    root.setPointerCapture(event.pointerId); // the element itself may be replaced while it is dragged
  }
  return { onpointerdown, class: "ll-draggable" };
}

async function toPng(text, width, height) {
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const context = new OffscreenCanvas(3 * width, 3 * height).getContext("2d");
  context.fillStyle = themeOf().paper;
  context.fillRect(0, 0, 3 * width, 3 * height);
  context.drawImage(image, 0, 0, 3 * width, 3 * height);
  return context.canvas.convertToBlob();
}

/**
 * A whole view from `draw({data, step, width, height, theme})`, which returns SVG elements. It follows its player and
 * its size, shows `data-tip` attributes as tooltips, and exports as SVG and PNG. `redraw()` draws it again.
 */
export function figure(root, link, draw) {
  const holder = element("div", { class: "ll-canvas" });
  let step;

  function picture(theme) {
    const [width, height] = [root.clientWidth, root.clientHeight];
    const look = { "font-family": FONT, "font-size": 14 * textScale(), fill: theme.ink, color: theme.ink, "stroke-linecap": "round", "stroke-linejoin": "round" };
    return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...look }, draw({ data: link.data, step, width, height, theme }));
  }

  function redraw() {
    if (step === undefined) return;
    holder.replaceChildren(picture(link.theme));
    lightElements(root);
    refreshTip();
  }

  const text = () => new XMLSerializer().serializeToString(picture(themeOf()));
  const formats = () => ({ SVG: ["svg", text], PNG: ["png", () => toPng(text(), root.clientWidth, root.clientHeight)] });
  root.classList.add("ll-figure");
  root.append(holder, element("div", { class: "ll-tools" }, exportMenu(link.key, formats)));
  const refreshTip = tooltip(root, holder, ([x, y]) => {
    const { left, top } = root.getBoundingClientRect();
    return document.elementFromPoint(left + x, top + y)?.closest("[data-tip]")?.dataset.tip;
  });
  return {
    update() {},
    show(position) {
      step = position;
      redraw();
    },
    redraw,
    dispose: onResize(root, redraw),
  };
}
