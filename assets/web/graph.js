// The one graph view. vis-network gives the canvas, dragging, panning and zoom; graph_picture.js gives what is drawn.
import { element, exportMenu, iconButton, library, load, onResize, textScale, tooltip } from "./dom.js";
import { exportScreen } from "./export.js";
import { editingTools } from "./graph_editing.js";
import { litBy, seenEdge, seenNodes, topicsAt, under } from "./graph_events.js";
import { toGraphml } from "./graph_export.js";
import { canMove, poseBetween } from "./graph_motion.js";
import { edgeLines, graphPicture } from "./graph_picture.js";
import { animate } from "./motion.js";
import { GREY, letter, nodeColour, themeOf } from "./palette.js";
import { paint, pictureFormats, toTikz } from "./shapes.js";
import { frameAt } from "./steps.js";
import { point, pointed } from "./topics.js";

/** The distance to the nearest other node that three quarters of the nodes have, from a sample. */
function spacing(points) {
  const stride = Math.ceil(points.length / 150);
  const nearest = points
    .filter((_, index) => index % stride === 0)
    .map(([x, y]) => Math.sqrt(points.reduce((best, [u, v]) => Math.min(best, (x - u) ** 2 + (y - v) ** 2 || best), Infinity)));
  return nearest.sort((a, b) => a - b)[Math.floor(nearest.length / 4)] ?? Infinity;
}

function extent(points, axis) {
  return points.reduce(([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])], points.length ? [Infinity, -Infinity] : [0, 0]);
}

export default async function graph(root, link) {
  const vis = await library("vis");
  const holder = element("div", { class: "ll-canvas", role: "img" });
  root.append(holder);
  let scene, ids, overlay, frame, step, fit, moved, placed, gap, largest, dragging, painted;
  let motion = { progress: 1 };

  const radius = () => Math.max(1.8, Math.min(largest, gap * network.getScale() * 0.36));
  const size = (node) => frame.sizes[node] ?? scene.sizes[node] ?? 1;
  const barHeight = () => (tools.bar.hidden ? 0 : tools.bar.offsetHeight + 5);
  // vis-network reads positions with parseInt, which takes 7e-15 for 7.
  const toWorld = ([x, y]) => ({ x: Math.round((x - fit.x) * fit.scale), y: Math.round((fit.y - y) * fit.scale + fit.bar / 2) });
  const toScene = ({ x, y }) => [x / fit.scale + fit.x, fit.y - (y - fit.bar / 2) / fit.scale];
  const home = (node) => (Object.hasOwn(moved, scene.names[node]) ? moved[scene.names[node]] : scene.positions[node]);
  const sentAway = (node) => frame?.positions[node]?.some((value, axis) => value !== scene.positions[node][axis]);
  const place = (node) => (sentAway(node) ? frame.positions[node] : home(node));

  function pose(theme = link.theme) {
    const [origin, scale, r, hidden] = [network.canvasToDOM({ x: 0, y: 0 }), network.getScale(), radius(), new Set(frame.hidden)];
    return {
      ids,
      radius: r,
      points: ids.map((_, node) => [origin.x + network.body.nodes[node].x * scale, origin.y + network.body.nodes[node].y * scale]),
      radii: ids.map((_, node) => (hidden.has(node) ? 0 : r * size(node))),
      colours: ids.map((_, node) => nodeColour(frame.classes[node] ?? GREY, theme)),
    };
  }

  /** The shapes of the graph and its overlay. Without `live`, as they are at rest with nothing pointed at. */
  function picture(theme, live) {
    const { from, fromStep, progress } = live ? motion : { fromStep: step, progress: 1 };
    const now = poseBetween(from, pose(theme), progress);
    const topics = live ? pointed.topics : new Set();
    const glow = litBy(scene, frame, topics, pointed.source === root);
    const started = ids.indexOf(String(tools.started));
    const bounds = { left: 3, top: fit.bar + 2, right: root.clientWidth - 3, bottom: root.clientHeight - 2 };
    const shapes = graphPicture(scene, started < 0 ? frame : { ...frame, ringed: [started] }, now, { theme, bounds, glow });
    if (live) painted = now;
    const given = { ...now, data: scene.overlay?.data, scene, frame, step, fromStep, progress: fromStep === step ? 1 : progress, topics, theme, bounds };
    return overlay ? [...shapes, ...overlay(given)] : shapes;
  }

  function handle({ id }) {
    const side = frame ? (2 * Math.max(5, radius() * size(id))) / network.getScale() : 0;
    return { drawNode() {}, nodeDimensions: { width: side, height: side } };
  }

  const nodes = new vis.DataSet();
  const network = new vis.Network(holder, { nodes, edges: [] }, {
    autoResize: false,
    physics: false,
    layout: { improvedLayout: false },
    nodes: { shape: "custom", ctxRenderer: handle },
    interaction: { selectConnectedEdges: false, zoomSpeed: 0.6 },
  });
  const context = holder.querySelector("canvas").getContext("2d");
  const draw = () => frame && paint(context, picture(link.theme, true), context.canvas.width / holder.clientWidth);

  /** Without vis-network's own pass, which would only measure the nodes again. */
  function repaint() {
    if (!frame) return;
    context.clearRect(0, 0, holder.clientWidth, holder.clientHeight);
    draw();
  }

  const tools = editingTools(root, link, (change) => link.send("edit", scene.layout, change), repaint);
  network.on("afterDrawing", draw);
  // The wheel scrolls the page. With Ctrl, which is also how a touchpad reports a pinch, it zooms.
  root.addEventListener("wheel", (event) => event.ctrlKey || event.metaKey || event.stopPropagation(), { capture: true, passive: true });

  function refit() {
    const [width, height, bar] = [root.clientWidth, root.clientHeight, barHeight()];
    largest = textScale() * Math.max(13, Math.min(30, Math.min(width, height) / 21));
    const all = [...ids.map((_, node) => home(node)), ...scene.frames.flatMap((each) => each.positions)];
    const [[left, right], [bottom, top]] = [extent(all, 0), extent(all, 1)];
    const biggest = [scene, ...scene.frames].flatMap((each) => each.sizes).reduce((a, b) => Math.max(a, b), 1);
    const looped = scene.edges.some(([a, b]) => a === b);
    const margin = ids.length > 150 ? 16 : largest * (biggest + (looped ? 1 : 0)) + 24 * textScale() + (scene.overlay?.margin ?? 0);
    const longest = ids.length > 70 ? 0 : Math.min(24, Math.max(0, ...scene.names.map((name, node) => (scene.labels[node] ?? name).length)));
    const room = [width - 2 * margin - Math.min(width / 4, Math.max(0, longest - 2) * 11), height - 2 * margin - bar];
    const scale = Math.min(Math.max(40, room[0]) / (right - left), Math.max(40, room[1]) / (top - bottom));
    fit = { x: (left + right) / 2, y: (bottom + top) / 2, scale: Number.isFinite(scale) ? scale : 100, bar };
    gap = spacing(scene.positions) * fit.scale;
    network.setSize(`${width}px`, `${height}px`);
    arrange();
    network.moveTo({ position: { x: 0, y: 0 }, scale: 1 });
  }

  function arrange() {
    const world = ids.map((_, id) => ({ id, ...toWorld(place(id)) }));
    const signature = JSON.stringify(world);
    if (signature === placed || dragging) return;
    placed = signature;
    nodes.remove(nodes.getIds().filter((id) => id >= world.length));
    nodes.update(world);
  }

  network.on("click", ({ pointer }) => {
    if (!frame) return;
    const pixel = [pointer.DOM.x, pointer.DOM.y];
    const found = under(scene, frame, pose(), pixel);
    const [node, edge] = [seenNodes(scene)[found.node], found.edge >= 0 && seenEdge(scene, found.edge)];
    if (tools.tool !== "Select" && link.handles("edit")) tools.click({ node, edge, pixel, at: toScene(pointer.canvas) });
    else if (node) link.send("node", node);
    else if (edge && link.handles("edge")) link.send("edge", edge);
    else link.send("background");
  });
  network.on("dragStart", () => (dragging = true));
  network.on("dragEnd", ({ nodes: [node] }) => {
    dragging = false;
    if (node === undefined || sentAway(node)) return void (placed = null);
    const at = toScene(network.getPosition(node)).map((value) => Number(value.toPrecision(5)));
    moved = { ...moved, [scene.names[node]]: at };
    placed = null;
    link.send("move", moved);
  });
  const refreshTip = tooltip(root, holder, (pixel) => {
    if (!frame || dragging) return "";
    const { node, edge } = under(scene, frame, pose(), pixel);
    point(topicsAt(scene, frame, { node, edge }), root);
    holder.style.cursor = node >= 0 || (edge >= 0 && (link.handles("edge") || tools.tool === "Delete")) ? "pointer" : "";
    if (node < 0) return scene.edge_tips[edge];
    const lettered = frame.classes[node] >= 0 && !scene.names_inside;
    return scene.tips[node] ?? (lettered ? `${scene.names[node]}\nclass ${letter(frame.classes[node])}` : scene.names[node]);
  });

  const zoom = (factor) => () => network.moveTo({ scale: network.getScale() * factor });
  const formats = () => ({
    ...pictureFormats(root, picture),
    TikZ: ["tex", () => toTikz(picture(themeOf()))],
    ...(scene.whole && { GraphML: ["graphml", () => toGraphml(scene, frame, place)] }),
    ...(link.setState && { "HTML that plays offline": exportScreen }),
  });
  root.append(tools.bar, tools.hint, element("div", { class: "ll-tools" },
    iconButton("plus", "Zoom in", zoom(1.5)), iconButton("minus", "Zoom out", zoom(1 / 1.5)), iconButton("fit", "Fit", refit),
    exportMenu(link.key, formats)));
  const stopWatching = onResize(root, () => scene && refit());

  return {
    async update(data) {
      overlay = data.scene.overlay && (await load(data.scene.overlay.module)).default;
      const fresh = data.scene.layout !== scene?.layout;
      const outside = ({ x, y }) => Math.abs(x) > root.clientWidth / 2 || y > root.clientHeight / 2 || y < fit.bar - root.clientHeight / 2;
      [scene, frame, dragging] = [data.scene, null, dragging && data.scene.names.length === ids.length];
      ids = seenNodes(scene).map(String);
      if (fresh || !ids.includes(String(tools.started))) tools.started = null;
      if (fresh || !link.ahead) moved = data.moved;
      tools.bar.hidden = !link.handles("edit");
      if (tools.bar.hidden) tools.choose("Select");
      holder.setAttribute("aria-label", `A graph of ${ids.length} nodes and ${scene.edges.length} edges`);
      const untouched = network.getScale() === 1 && !Object.keys(moved).length;
      const cut = () => [scene, ...scene.frames].some(({ positions }) => positions.some((at) => outside(toWorld(at))));
      if (fresh || fit.bar !== barHeight() || (untouched && cut())) refit();
      gap = spacing(scene.positions) * fit.scale;
      arrange();
    },
    show(position) {
      const [before, from] = [frame, painted];
      motion.stop?.();
      motion = { from, fromStep: step ?? position, progress: from && canMove(scene) ? 0 : 1 };
      [step, frame] = [position, frameAt(scene.frames, position)];
      const rearranged = frame.positions.length || before?.positions.length;
      if (rearranged) arrange();
      if (motion.progress < 1) {
        motion.stop = animate((progress) => {
          motion.progress = progress;
          repaint();
        });
      } else if (before) repaint();
      if (!before) network.redraw();
      refreshTip();
    },
    light: () => motion.progress < 1 || repaint(),
    dispose() {
      motion.stop?.();
      stopWatching();
      network.destroy();
    },
    /** What is on the screen, for tests. `painted` is where a movement has got to, and `points` where it ends. */
    inspect() {
      const middle = (line) => (line.length > 2 ? line[line.length >> 1] : [0, 1].map((axis) => (line[0][axis] + line[1][axis]) / 2));
      const glowing = [...litBy(scene, frame, pointed.topics, pointed.source === root).nodes];
      const words = picture(link.theme).filter((shape) => shape.text);
      return { ...frame, names: scene.names, edges: scene.edges, points: pose().points, middles: edgeLines(scene, pose()).map(middle), painted, glowing, words };
    },
  };
}
