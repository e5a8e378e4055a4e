// A variable and its copy as two histograms, beside each bin's probability by iteration (see labs/integration/cut.py).
import { textScale } from "../dom.js";
import { animate, between } from "../motion.js";
import { classColour } from "../palette.js";
import { axes, brief, draggable, figure, hatching, label, scale, svg, through } from "../svg.js";
import { nodeTopic } from "../topics.js";
import { heading } from "./plane.js";

const REPLAY_MILLISECONDS = 1400;

/** The masses of the variable and of its copy at a time between two iterations. */
function massesAt(masses, time) {
  const [before, after] = [masses[Math.floor(time)], masses[Math.ceil(time)]];
  return before.map((row, side) => row.map((mass, bin) => between(mass, after[side][bin], time % 1)));
}

/** The scales of both panels. They share the probability axis where there is room, and else stand one above the other. */
function panels({ span, masses }, width, height) {
  const size = textScale();
  const [left, top, below] = [54 * size, 42 * size, 42 * size];
  const [chances, iterations] = [[0, 1.05 * masses.flat(2).reduce((most, mass) => Math.max(most, mass))], [0, Math.max(1, masses.length - 1)]];
  if (width < 1.15 * height) {
    const split = 0.6 * height;
    return {
      x: scale(span, [left, width - 12]), y: scale(chances, [split - below, top]),
      t: scale(iterations, [left, width - 12]), p: scale(chances, [height - below, split + 20 * size]),
    };
  }
  const [split, y] = [left + 0.6 * (width - left), scale(chances, [height - below, top])];
  return { x: scale(span, [left, split - 14]), y, t: scale(iterations, [split + 14, width - 12]), p: y };
}

const withTicks = (axis, keep) => Object.assign((value) => axis(value), axis, { ticks: (about) => axis.ticks(about).filter(keep) });

export default function agreement(root, link) {
  let run, stop, shown, dragged;
  let replayed = 1;

  function histograms({ names, boolean, span }, thresholds, now, { x, y }, theme) {
    const ends = [span[0], ...thresholds, span[1]];
    const where = (name, bin) => (boolean ? `${bin ? "" : "not "}${name}` : `${brief(ends[bin])} < ${name} ≤ ${brief(ends[bin + 1])}`);
    const bar = (mass, side, bin) => {
      const [start, room] = [x(ends[bin]), x(ends[bin + 1]) - x(ends[bin])];
      const [gap, colour] = [Math.min(4, room / 10), classColour(bin)];
      const box = { x: side ? start + room / 2 + gap / 4 : start + gap, y: y(mass), width: room / 2 - 1.25 * gap, height: y(0) - y(mass) };
      const about = { "data-topic": `bin:${bin}\n${nodeTopic(names[side])}`, "data-tip": `Pr(${where(names[side], bin)}) = ${brief(mass)}` };
      return [
        side === 1 && hatching(`ll-bin${bin}`, colour),
        svg("rect", { ...box, ...about, rx: 2, stroke: colour, fill: side ? `url(#ll-bin${bin})` : colour }),
        box.width > 7 * names[side].length && label(box.x + box.width / 2, box.y - 9, names[side], { "font-size": 12.5 * textScale(), fill: theme.soft }),
      ];
    };
    const truths = boolean && ["false", "true"].map((text, bin) => label(x((ends[bin] + ends[bin + 1]) / 2), y(0) + 13, text, { fill: theme.soft }));
    const title = boolean ? names[0] : `value of ${names[0]}, in ${ends.length - 1} ${thresholds.length ? "bins" : "bin"}`;
    return [axes(withTicks(x, () => !boolean), y, [title, "probability of the bin"], theme), truths, now.map((row, side) => row.map((mass, bin) => bar(mass, side, bin)))];
  }

  function handles({ x, y }, theme) {
    const [bottom, top] = y.range;
    const value = ([pixel]) => x.invert(Math.max(x.range[0], Math.min(x.range[1], pixel)));
    return link.data.thresholds.map((at, index) => {
      const move = (point) => {
        dragged = { index, at: value(point) };
        view.redraw();
      };
      const place = x(dragged?.index === index ? dragged.at : at);
      const line = svg("path", { d: `M${place},${bottom}V${top - 8}`, stroke: theme.edge, "stroke-dasharray": "2 4" });
      if (!link.handles("threshold")) return line;
      const drag = draggable(root, move, (point) => link.send("threshold", index, value(point)));
      return svg("g", { ...drag, "data-tip": `Threshold at ${brief(at)}. Drag it.` }, line,
        svg("path", { d: `M${place},${bottom}V${top - 16}`, stroke: "transparent", "stroke-width": 12 }),
        svg("circle", { cx: place, cy: top - 8, r: 5.5, fill: theme.paper, stroke: theme.ink, "stroke-width": 1.5 }));
    });
  }

  function curves({ masses, names }, time, now, { t, p, y }, theme) {
    const curve = (mass, side, bin) => {
      const points = masses.map((each, iteration) => [t(iteration), p(each[side][bin])]);
      const look = { fill: "none", stroke: classColour(bin), "stroke-width": 2, "stroke-dasharray": side === 1 && "3 4" };
      const tip = `${names[side]}: from ${brief(masses[0][side][bin])} to ${brief(masses.at(-1)[side][bin])}`;
      return svg("g", { "data-topic": `bin:${bin}`, "data-tip": tip },
        svg("path", { d: through(points), ...look, opacity: 0.15 }),
        svg("path", { d: through([...points.slice(0, Math.floor(time) + 1), [t(time), p(mass)]]), ...look }),
        svg("circle", { cx: t(time), cy: p(mass), r: side ? 4.5 : 3, fill: side ? "none" : look.stroke, stroke: look.stroke }));
    };
    return [axes(withTicks(t, Number.isInteger), withTicks(p, () => p !== y), ["iteration", ""], theme), now.map((row, side) => row.map((mass, bin) => curve(mass, side, bin)))];
  }

  const view = figure(root, link, ({ data, step, width, height, theme }) => {
    const time = Math.min(step, data.masses.length - 1) * replayed ** 2; // most happens in the first iterations
    const [now, scales] = [massesAt(data.masses, time), panels(data, width, height)];
    const thresholds = data.thresholds.map((at, index) => (dragged?.index === index ? dragged.at : at)).sort((a, b) => a - b);
    const [own, copy] = data.names;
    shown = { time, masses: now, thresholds, handles: thresholds.map((at) => [scales.x(at), scales.y.range[1] - 8]), ends: scales.x.range };
    return [
      heading(0, 10 * textScale(), `${own} and its copy ${copy}, at iteration ${Math.round(time)}`),
      label(scales.t.range[0], scales.p.range[1] - 10, "dashed: the copy", { "text-anchor": "start", "font-size": 12.5 * textScale(), fill: theme.soft }),
      histograms(data, thresholds, now, scales, theme), handles(scales, theme), curves(data, time, now, scales, theme),
    ];
  });

  return {
    ...view,
    /** A new run is played from its start. */
    update(data) {
      if (!link.ahead) dragged = null;
      const fresh = JSON.stringify(data.masses);
      if (fresh === run) return;
      run = fresh;
      stop?.();
      stop = animate((progress) => {
        replayed = progress;
        view.redraw();
      }, REPLAY_MILLISECONDS);
    },
    dispose() {
      stop?.();
      view.dispose();
    },
    isBusy: () => replayed < 1,
    /** What is on the screen, for tests. */
    inspect: () => shown,
  };
}
