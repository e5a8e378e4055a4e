// Plotly charts in the app's colours (see explorer/views/chart.py).
import { element, exportMenu, library, onResize, pointIn, textScale } from "./dom.js";
import { FONT, themeOf } from "./palette.js";
import { textWidth } from "./shapes.js";
import { frameAt } from "./steps.js";
import { classTopic, point, pointed } from "./topics.js";

const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
const CONFIG = { displayModeBar: false, showTips: false, showAxisDragHandles: false, scrollZoom: false };

function merged(base, extra) {
  const nested = (value) => value?.constructor === Object;
  const entries = Object.entries(extra).map(([key, value]) => [key, nested(value) && nested(base[key]) ? merged(base[key], value) : value]);
  return { ...base, ...Object.fromEntries(entries) };
}

/** The size and angle at which the bars' labels stay apart, and the room that they then need above the plot. */
function barLabels(all, width) {
  const bars = all.filter((series) => series.type === "bar" && series.orientation !== "h");
  const slot = (0.8 * (width - 50)) / bars.length / new Set(bars.flatMap((series) => series.x)).size;
  const widest = bars.flatMap((series) => series.text).reduce((most, text) => Math.max(most, textWidth(text, 1)), 0);
  const size = Math.min(13 * textScale(), (slot - 2) / widest);
  if (!widest) return { headroom: 0 };
  const upright = Math.min(12, slot);
  return size >= 9.5 ? { size, angle: 0, headroom: 8 } : { size: upright, angle: -90, headroom: widest * upright + 6 };
}

/** A trace of explorer/views/traces.py, with the text that suits this theme and this width. */
function lettered(trace, theme, labels) {
  const fitted = trace.type === "bar" ? { textfont: { size: labels.size }, textangle: labels.angle } : {};
  return [fitted, trace].reduce(merged, { textfont: { color: theme.ink } });
}

/** A range that holds every frame, so that the axis stays still while the user scrubs. */
function fixedRange(all, name, log) {
  let [low, high] = [Infinity, -Infinity];
  for (const series of all) {
    for (const value of series[name]) {
      if (typeof value === "string") return {};
      if (value !== null && (!log || value > 0)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
  }
  if (log) [low, high] = [Math.log10(low), Math.log10(high)];
  else if (name === "y") low = Math.min(low, 0);
  const pad = (high - low) * (name === "y" ? 0.07 : 0.01);
  return high > low ? { range: [low - (low === 0 && name === "y" ? 0 : pad), high + pad] } : {};
}

function axis(data, name, theme) {
  const { title, log } = data[name];
  const all = [...data.traces, ...data.frames.flat()];
  const values = all.flatMap((series) => series[name]);
  const named = values.some((value) => typeof value === "string");
  const least = values.reduce((low, value) => (value > 0 ? Math.min(low, value) : low), Infinity);
  const tiny = log && least < 1e-3;
  const few = values.length && values.every((value) => Number.isInteger(value) && Math.abs(value) <= 6) && all.every((series) => !series.fill);
  return {
    title: { text: title, standoff: 6, font: { size: 13 * textScale() } }, type: named ? "category" : log ? "log" : "linear",
    gridcolor: theme.grid, zerolinecolor: theme.grid, linecolor: theme.edge, showline: name === "x", showgrid: name === "y",
    automargin: true, fixedrange: true, exponentformat: tiny ? "power" : "SI", minexponent: 4, minorloglabels: tiny ? "none" : "complete",
    ...(log && !tiny && values.every((value) => value < 300 * least) && { dtick: "D2" }),
    ...(few && !log && { dtick: 1 }),
    ...(data.frames.length && fixedRange(all, name, log)),
  };
}

function layout(data, traces, theme, root) {
  const legend = traces.filter((each) => each.showlegend).length > 1;
  const scale = textScale();
  const { headroom } = barLabels([...data.traces, ...data.frames.flat()], root.clientWidth);
  const top = ((data.title ? 30 : legend ? 10 : 24) + (legend ? 22 : 0)) * scale + headroom;
  return merged({
    width: root.clientWidth, height: root.clientHeight,
    font: { family: FONT, size: (root.clientHeight > 420 ? 15 : 13) * scale, color: theme.soft }, paper_bgcolor: theme.paper, plot_bgcolor: theme.paper,
    title: { text: data.title, x: 0, xref: "container", y: 1, yanchor: "top", pad: { t: 7, l: 2 }, font: { size: 15 * scale, weight: 600, color: theme.ink } },
    margin: { l: 36, r: 14, t: top, b: 26 },
    showlegend: legend, legend: { orientation: "h", x: 0, y: 1 + headroom / Math.max(40, root.clientHeight - top - 30), yanchor: "bottom", bgcolor: "rgba(0,0,0,0)", font: { size: 12 * scale } },
    hoverlabel: { namelength: -1 }, hovermode: "closest", dragmode: false, barcornerradius: 3,
    xaxis: axis(data, "x", theme), yaxis: axis(data, "y", theme),
  }, data.layout);
}

export default async function chart(root, link) {
  const Plotly = await library("Plotly");
  const [plot, marks] = [element("div"), element("div")];
  const cursor = element("div", { class: "ll-cursor", hidden: "" });
  let data, step, drawn, listening;

  const shown = () => [...data.traces, ...(frameAt(data.frames, step) ?? [])];
  const tracesOf = (theme) => {
    const labels = barLabels(shown(), root.clientWidth);
    return shown().map((trace) => lettered(trace, theme, labels));
  };
  const figure = (theme) => {
    const traces = tracesOf(theme);
    return { data: traces, layout: layout(data, traces, theme, root), config: CONFIG };
  };

  function put(line, x) {
    const { xaxis, yaxis } = plot._fullLayout;
    line.hidden = x === undefined || !xaxis;
    if (!line.hidden) line.style.cssText = `left:${xaxis._offset + xaxis.d2p(x)}px;top:${yaxis._offset}px;height:${yaxis._length}px`;
  }

  function handle(x, index) {
    const line = element("div", { class: link.handles("handle") ? "ll-handle" : "ll-cursor", title: "Drag" });
    const value = (event) => {
      const { xaxis } = plot._fullLayout;
      return xaxis.p2d(Math.max(0, Math.min(xaxis._length, pointIn(root, event)[0] - xaxis._offset)));
    };
    line.onpointerdown = (event) => line.setPointerCapture(event.pointerId);
    line.onpointermove = (event) => line.hasPointerCapture(event.pointerId) && put(line, value(event));
    line.onpointerup = (event) => link.send("handle", index, value(event));
    put(line, x);
    return line;
  }

  function draw() {
    Plotly.react(plot, figure(link.theme));
    marks.replaceChildren(...data.lines.map(handle));
    if (listening) return;
    listening = true;
    plot.on("plotly_click", ({ points: [at] }) => link.send("point", at.curveNumber, at.pointNumber));
    plot.on("plotly_hover", ({ points: [at] }) => point(topicsOf(at.curveNumber, at.pointNumber), root));
    plot.on("plotly_unhover", () => pointed.source === root && point([], root));
  }

  function topicsOf(place, at) {
    const { topic, classes } = shown()[place]?.meta ?? { classes: [] };
    return [topic, classes[at] >= 0 && classTopic(classes[at])].filter(Boolean);
  }

  /** Fade the lines and bars that are not pointed at, if any are. Plotly keeps each one's data on its element. */
  function light() {
    const parts = [...plot.querySelectorAll(".cartesianlayer .trace")].flatMap((node) => {
      const place = node.__data__[0].trace.index;
      const each = node.matches(".bars") ? [...node.querySelectorAll(".point")] : [node];
      return each.map((part) => [part, topicsOf(place, part.__data__.i).some((topic) => pointed.topics.has(topic))]);
    });
    const any = parts.some(([, lit]) => lit);
    for (const [part, lit] of parts) part.classList.toggle("ll-faded", any && !lit);
  }

  /** Whether the frame needs the same axes and legend as the one that is drawn. */
  function fits(frame) {
    if (!data.frames.includes(drawn)) return false;
    const loose = ["x", "y"].filter((name) => plot._fullLayout[`${name}axis`]?.autorange !== false);
    const outline = (each) => JSON.stringify(each.map((series) => [series.showlegend && series.name, series.type, series.mode, loose.map((name) => series[name])]));
    return outline(frame) === outline(drawn);
  }

  /** Move only the frame's traces, which takes a fraction of the time of a whole redraw. */
  function redrawFrame() {
    const traces = frameAt(data.frames, step).map((_, place) => data.traces.length + place);
    const all = tracesOf(link.theme);
    Plotly.animate(plot, { data: traces.map((place) => all[place]), traces }, AT_ONCE).catch(() => {}); // overtaken by the next
  }

  function show(position) {
    step = position;
    const frame = frameAt(data.frames, step) ?? data;
    if (frame !== drawn) {
      if (listening) Plotly.Fx.unhover(plot);
      (fits(frame) ? redrawFrame : draw)();
    }
    drawn = frame;
    put(cursor, frameAt(data.cursor, step));
  }

  const image = (format, scale) => async () => {
    const size = { width: root.clientWidth, height: root.clientHeight };
    const [theme, page] = [themeOf(), figure(themeOf())];
    const rule = (x, dash) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line: { color: theme.soft, width: 1.5, dash } });
    const steps = data.cursor.length ? [rule(frameAt(data.cursor, step), "4px,3px")] : [];
    page.layout.shapes = [...(page.layout.shapes ?? []), ...data.lines.map((x) => rule(x, "solid")), ...steps];
    return (await fetch(await Plotly.toImage(page, { format, scale, ...size }))).blob();
  };
  const formats = () => ({ SVG: ["svg", image("svg", 1)], PNG: ["png", image("png", 3)] });
  root.append(plot, cursor, marks, element("div", { class: "ll-tools" }, exportMenu(link.key, formats)));
  const stopWatching = onResize(root, () => {
    drawn = null;
    if (data) show(step);
  });

  return {
    update: (fresh) => (data = fresh),
    show,
    light,
    dispose() {
      stopWatching();
      Plotly.purge(plot);
    },
    /** What is on the screen, for tests. */
    inspect() {
      const { xaxis, yaxis } = plot._fullLayout;
      const pixels = ({ x, y }) => x.map((value, at) => [xaxis._offset + xaxis.d2p(value), yaxis._offset + yaxis.d2p(y[at])]);
      return { series: shown().map(({ name, x }, at) => ({ name, x, y: plot.data[at].y, points: pixels(plot.data[at]) })), handles: data.lines };
    },
  };
}
