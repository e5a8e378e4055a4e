// Matrices as pictures (see explorer/views/heatmap.py).
import { element, exportMenu, onResize, pointIn, tooltip } from "./dom.js";
import { channels, classChannels, classColour, letter, mix, mixChannels, textOn } from "./palette.js";
import { box, paint, pictureFormats, textWidth } from "./shapes.js";
import { frameAt } from "./steps.js";
import { brief } from "./svg.js";
import { classTopic, nodeTopic, point, pointed } from "./topics.js";

const [POSITIVE, NEGATIVE] = [0, 5].map(classChannels);
const [SMALL, LINE, STRIP] = [12, 20, 8];

const decode = (text) => new Float32Array(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer);
const clip = (name) => (name.length > 16 ? `${name.slice(0, 15)}…` : name);

export default function heatmap(root, link) {
  const canvas = element("canvas", { class: "ll-canvas", role: "img" });
  let data, frames, values, area, answered = [];

  const valueAt = ([row, column]) => values[row * data.shape[1] + column];
  const chosen = () => new Set(data.lit ? [valueAt(data.lit)] : []);

  /** The classes here that another view points at. */
  function pointedClasses() {
    if (!data.classes || !pointed.topics.size || pointed.source === root) return [];
    return [...new Set(values)].filter((value) => pointed.topics.has(classTopic(value)));
  }

  function measure() {
    const [height, width] = data.shape;
    const strip = (axis) => (axis.classes.length ? STRIP + 3 : 0);
    const widest = (axis) => axis.names.slice(0, 200).reduce((most, name) => Math.max(most, textWidth(clip(name), SMALL)), 0);
    const place = (named) => {
      const names = [data.rows, data.columns].map((axis, at) => (named[at] && axis.names.length ? widest(axis) + 6 : 0));
      const upright = names[1] - 4 > Math.min(root.clientWidth / width, root.clientHeight / height) * 0.85;
      const side = strip(data.rows) + names[0];
      const head = strip(data.columns) + (upright ? names[1] : names[1] && LINE);
      const left = side + (data.rows.title ? LINE : 0) + 2;
      const top = head + (data.columns.title ? LINE : 0) + (data.title ? LINE + 8 : 6);
      const room = [(root.clientWidth - left - 4) / width, (root.clientHeight - top - 4) / height];
      // Cells are square, unless that would leave a long, thin matrix too narrow to see.
      const square = Math.min(...room, 64);
      const [w, h] = [width, height].map((count, at) => Math.min(room[at], data.stretch ? Infinity : Math.max(square, Math.min(14, 200 / count))));
      return { x: left + (root.clientWidth - left - w * width) / 2, y: top, w, h, side, head, upright, named };
    };
    const roomy = place([true, true]);
    area = place([roomy.h >= SMALL, roomy.w >= SMALL]);
  }

  /** `only` holds the values that stand out, if any do. */
  function picture(theme, only = chosen()) {
    const [height, width] = data.shape;
    const { x, y, w, h } = area;
    const blank = channels(mix(theme.paper, theme.ink, 0.04));
    const largest = values.reduce((most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most), 0);
    const dim = (value) => only.size > 0 && !only.has(value);
    const colourOf = (value) => {
      const empty = data.classes ? value < 0 : !value;
      const strength = Math.min(1, 0.15 + (0.85 * Math.abs(value)) / largest);
      const own = empty ? blank : data.classes ? classChannels(value) : mixChannels(blank, value > 0 ? POSITIVE : NEGATIVE, strength);
      return dim(value) ? mixChannels(own, blank, 0.85) : own;
    };
    const packed = new Map();
    const pack = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red;
    const pixels = Int32Array.from(values, (value) => packed.get(value) ?? packed.set(value, pack(colourOf(value))).get(value));
    const image = element("canvas", { width, height });
    image.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width, height), 0, 0);

    const shapes = [{ image, x, y, w: w * width, h: h * height }];
    const across = (row, look) => shapes.push({ points: [[x, y + row * h], [x + w * width, y + row * h]], ...look });
    const down = (column, look) => shapes.push({ points: [[x + column * w, y], [x + column * w, y + h * height]], ...look });
    if (Math.min(w, h) >= 9) {
      for (let row = 1; row < height; row++) across(row, { stroke: theme.paper, width: 1 });
      for (let column = 1; column < width; column++) down(column, { stroke: theme.paper, width: 1 });
    }
    const rule = { stroke: theme.soft, width: Math.min(1.2, Math.max(0.4, h / 8)) };
    data.rows.breaks.forEach((row) => across(row, rule));
    data.columns.breaks.forEach((column) => down(column, rule));
    if (Math.min(w, h) >= 17) {
      values.forEach((value, at) => {
        if (data.classes ? value < 0 : !value) return;
        const text = data.classes ? letter(value) : brief(value, 2);
        const size = Math.min(16, h * 0.55, (w * 0.86) / textWidth(text, 1));
        const under = `#${colourOf(value).map((part) => Math.floor(part).toString(16).padStart(2, "0")).join("")}`;
        const fill = dim(value) ? theme.edge : textOn(under);
        if (size >= 8) shapes.push({ x: x + ((at % width) + 0.5) * w, y: y + (Math.floor(at / width) + 0.5) * h, text, size, fill });
      });
    }
    for (const [row, column] of [...data.marked, ...(data.lit ? [data.lit] : [])]) {
      const grow = Math.max(0, 3 - Math.min(w, h) / 2);
      shapes.push({ ...box(x + column * w - grow, y + row * h - grow, w + 2 * grow, h + 2 * grow), stroke: theme.ink, width: 2 });
    }
    return [...shapes, ...axes(theme)];
  }

  function axes(theme) {
    const { x, y, w, h, side, head, upright, named } = area;
    const [middleX, middleY] = [x + (w * data.shape[1]) / 2, y + (h * data.shape[0]) / 2];
    const look = { size: SMALL, fill: theme.soft };
    const inset = (axis) => (axis.classes.length ? STRIP + 7 : 4);
    const shapes = [
      { x: middleX, y: 12, text: data.title, size: 15, bold: true, fill: theme.ink },
      { x: x - side - LINE / 2, y: middleY, text: data.rows.title, upright: true, ...look, size: 13 },
      { x: middleX, y: y - head - LINE / 2, text: data.columns.title, ...look, size: 13 },
    ];
    data.rows.classes.forEach((index, row) => shapes.push({ ...box(x - STRIP - 3, y + row * h, STRIP, h + 0.4), fill: classColour(index) }));
    data.columns.classes.forEach((index, column) => shapes.push({ ...box(x + column * w, y - STRIP - 3, w + 0.4, STRIP), fill: classColour(index) }));
    if (named[0]) data.rows.names.forEach((name, row) => shapes.push({ x: x - inset(data.rows), y: y + (row + 0.5) * h, text: clip(name), align: "right", ...look }));
    const above = upright ? { y: y - inset(data.columns), upright, align: "left" } : { y: y - inset(data.columns) - SMALL / 2 };
    if (named[1]) data.columns.names.forEach((name, column) => shapes.push({ x: x + (column + 0.5) * w, text: clip(name), ...above, ...look }));
    return shapes.filter((shape) => shape.text !== "");
  }

  function draw() {
    Object.assign(canvas, { width: root.clientWidth * devicePixelRatio, height: root.clientHeight * devicePixelRatio });
    if (!values?.length) return;
    measure();
    answered = pointedClasses();
    paint(canvas.getContext("2d"), picture(link.theme, answered.length ? new Set(answered) : chosen()), devicePixelRatio);
  }

  function cellAt([x, y]) {
    if (!area) return null;
    const cell = [Math.floor((y - area.y) / area.h), Math.floor((x - area.x) / area.w)];
    return cell.every((index, axis) => index >= 0 && index < data.shape[axis]) ? cell : null;
  }

  root.append(canvas, element("div", { class: "ll-tools" }, exportMenu(link.key, () => pictureFormats(root, picture))));
  const namesAt = (cell) => [data.rows, data.columns].map((axis, at) => axis.names[cell[at]] ?? null);
  canvas.onclick = (event) => {
    const cell = cellAt(pointIn(root, event));
    if (cell) link.send("cell", cell, namesAt(cell));
  };
  const refreshTip = tooltip(root, canvas, (pixel) => {
    const cell = cellAt(pixel);
    canvas.style.cursor = cell && link.handles("cell") ? "pointer" : "";
    const isClass = cell && data.classes && valueAt(cell) >= 0;
    point(cell ? [...namesAt(cell).filter(Boolean).map(nodeTopic), ...(isClass ? [classTopic(valueAt(cell))] : [])] : [], root);
    if (!cell) return "";
    const entry = data.classes ? (isClass ? `class ${letter(valueAt(cell))}` : "") : brief(valueAt(cell), 5);
    return `${namesAt(cell).map((name, at) => name ?? cell[at] + 1).join(", ")}\n${entry}`;
  });

  return {
    update(fresh) {
      data = fresh;
      frames = data.frames.map(decode);
      canvas.setAttribute("aria-label", `${data.title || "A matrix"}, ${data.shape.join(" by ")}`);
    },
    show(step) {
      values = frameAt(frames, step);
      draw();
      refreshTip();
    },
    light: () => String(pointedClasses()) === String(answered) || draw(),
    dispose: onResize(root, draw),
    /** What is on the screen, for tests. */
    inspect: () => ({ ...area, shape: data.shape, values: [...values], lit: data.lit, marked: data.marked }),
  };
}
