// The one graph view. vis-network gives the canvas, dragging, panning and zoom; graph_picture.js gives what is drawn.
import { element, exportMenu, iconButton, library, onResize, pointIn, textScale, tooltip } from "./dom.js";
import { editingTools } from "./graph_editing.js";
import { offlinePage, toGraphml } from "./graph_export.js";
import { drawnEdges, edgeLines, graphPicture } from "./graph_picture.js";
import { themeOf } from "./palette.js";
import { paint, pictureFormats, toTikz } from "./shapes.js";
import { frameAt } from "./steps.js";

const TOOLBAR = 30;

/** The distance to the nearest other node that three quarters of the nodes have, from a sample. */
function spacing(points) {
  const stride = Math.ceil(points.length / 150);
  const nearest = points
    .filter((_, index) => index % stride === 0)
    .map(([x, y]) => Math.sqrt(points.reduce((best, [u, v]) => Math.min(best, (x - u) ** 2 + (y - v) ** 2 || best), Infinity)));
  return nearest.sort((a, b) => a - b)[Math.floor(nearest.length / 4)] ?? Infinity;
}

function distanceToLine(line, [x, y]) {
  return line.slice(1).reduce((best, [bx, by], at) => {
    const [ax, ay] = line[at];
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
    const t = Math.max(0, Math.min(1, along));
    return Math.min(best, Math.hypot(ax + t * (bx - ax) - x, ay + t * (by - ay) - y));
  }, Infinity);
}

export default async function graph(root, link) {
  const vis = await library("vis");
  const holder = element("div", { class: "ll-canvas", role: "img" });
  root.append(holder);
  let scene, frame, fit, moved, placed, gap, largest, dragging;

  const radius = () => Math.max(1.8, Math.min(largest, gap * network.getScale() * 0.36));
  // vis-network reads positions with parseInt, which takes 7e-15 for 7.
  const toWorld = ([x, y]) => ({ x: Math.round((x - fit.x) * fit.scale), y: Math.round((fit.y - y) * fit.scale + fit.drop) });
  const toScene = ({ x, y }) => [x / fit.scale + fit.x, fit.y - (y - fit.drop) / fit.scale];
  const place = (node) => (Object.hasOwn(moved, scene.names[node]) ? moved[scene.names[node]] : scene.positions[node]);

  function points() {
    const [origin, scale] = [network.canvasToDOM({ x: 0, y: 0 }), network.getScale()];
    return scene.names.map((_, node) => {
      const { x, y } = network.body.nodes[node];
      return [origin.x + x * scale, origin.y + y * scale];
    });
  }

  function picture(theme) {
    const shown = tools.started < 0 ? frame : { ...frame, ringed: [tools.started] };
    return graphPicture(scene, shown, points(), radius(), theme);
  }

  function handle({ id }) {
    const side = scene && frame ? (2 * Math.max(5, radius() * (scene.sizes[id] ?? 1))) / network.getScale() : 0;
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
  const redraw = () => frame && network.redraw();
  const tools = editingTools(root, (change) => link.send("edit", change), redraw);
  const tip = tooltip(root);
  const context = holder.querySelector("canvas").getContext("2d");
  const draw = () => frame && paint(context, picture(link.theme), context.canvas.width / holder.clientWidth);
  network.on("afterDrawing", draw);
  // The wheel scrolls the page. With Ctrl, which is also how a touchpad reports a pinch, it zooms.
  root.addEventListener("wheel", (event) => event.ctrlKey || event.metaKey || event.stopPropagation(), { capture: true, passive: true });

  function refit() {
    largest = textScale() * Math.max(13, Math.min(30, Math.min(root.clientWidth, root.clientHeight) / 23));
    const all = scene.names.map((_, node) => place(node));
    const [[left, right], [bottom, top]] = [0, 1].map((axis) =>
      all.reduce(([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], all.length ? [Infinity, -Infinity] : [0, 0]));
    const drop = link.data.handles.includes("edit") && link.setState ? TOOLBAR / 2 : 0;
    const biggest = scene.sizes.reduce((a, b) => Math.max(a, b), 1);
    const margin = all.length > 150 ? 16 : largest * (biggest + scene.edges.some(([a, b]) => a === b)) + 24;
    const longest = all.length > 70 ? 0 : Math.min(24, Math.max(0, ...scene.names.map((name, node) => (scene.labels[node] ?? name).length)));
    const room = [root.clientWidth - 2 * margin - Math.max(0, longest - 2) * 11, root.clientHeight - 2 * margin - 2 * drop];
    const scale = Math.min(Math.max(40, room[0]) / (right - left), Math.max(40, room[1]) / (top - bottom));
    fit = { x: (left + right) / 2, y: (bottom + top) / 2, scale: Number.isFinite(scale) ? scale : 100, drop };
    network.setSize(`${root.clientWidth}px`, `${root.clientHeight}px`);
    arrange();
    network.moveTo({ position: { x: 0, y: 0 }, scale: 1 });
  }

  function arrange() {
    const world = scene.names.map((_, id) => ({ id, ...toWorld(place(id)) }));
    gap = spacing(scene.positions) * fit.scale;
    const signature = JSON.stringify(world);
    if (signature === placed) return;
    placed = signature;
    nodes.remove(nodes.getIds().filter((id) => id >= world.length));
    nodes.update(world);
  }

  function under(point) {
    const [all, r, hidden] = [points(), radius(), new Set(frame.hidden)];
    const nearest = (items, distance) => items.reduce((best, item) => (distance(item) < best[1] ? [item, distance(item)] : best), [-1, 0])[0];
    const visible = [...all.keys()].filter((node) => !hidden.has(node));
    const node = nearest(visible, (at) => Math.hypot(all[at][0] - point[0], all[at][1] - point[1]) - r * (scene.sizes[at] ?? 1) - 3);
    if (node >= 0) return { node, edge: -1 };
    const lines = edgeLines(scene, all, r);
    return { node, edge: nearest(drawnEdges(scene, frame), (at) => distanceToLine(lines[at], point) - 7) };
  }

  network.on("click", ({ pointer }) => {
    const { node, edge } = under([pointer.DOM.x, pointer.DOM.y]);
    if (tools.tool !== "Select" && link.handles("edit")) tools.click({ node, edge, at: toScene(pointer.canvas) });
    else if (node >= 0) link.send("node", node);
    else if (edge >= 0 && link.handles("edge")) link.send("edge", edge);
    else link.send("background");
  });
  network.on("dragStart", () => (dragging = true));
  network.on("dragEnd", ({ nodes: [node] }) => {
    dragging = false;
    if (node === undefined) return;
    const at = toScene(network.getPosition(node)).map((value) => Number(value.toPrecision(5)));
    moved = { ...moved, [scene.names[node]]: at };
    placed = null;
    link.send("move", moved);
  });
  holder.onpointermove = (event) => {
    if (!frame) return;
    const point = pointIn(root, event);
    const { node, edge } = event.buttons ? { node: -1, edge: -1 } : under(point);
    const index = frame.classes[node] ?? -1;
    const usual = index < 0 || scene.names_inside ? scene.names[node] : `${scene.names[node]}\nclass ${index + 1}`;
    tip(node >= 0 ? (scene.tips[node] ?? usual) : scene.edge_tips[edge], ...point);
    holder.style.cursor = node >= 0 || (edge >= 0 && (link.handles("edge") || tools.tool === "Delete")) ? "pointer" : "";
  };

  const zoom = (factor) => () => network.moveTo({ scale: network.getScale() * factor });
  const formats = () => ({
    ...pictureFormats(root, picture),
    TikZ: ["tex", () => toTikz(picture(themeOf()))],
    GraphML: ["graphml", () => toGraphml(scene, frame, place)],
    ...(link.setState && { "HTML that plays offline": ["html", () => offlinePage(root)] }),
  });
  root.append(tools.bar, element("div", { class: "ll-tools" },
    iconButton("plus", "Zoom in", zoom(1.5)), iconButton("minus", "Zoom out", zoom(1 / 1.5)), iconButton("fit", "Fit", refit),
    exportMenu(link.key, formats)));
  const stopWatching = onResize(root, () => scene && refit());

  return {
    update(data) {
      const fresh = data.scene.layout !== scene?.layout;
      const outside = (point) => Math.abs(point.x) > root.clientWidth / 2 || Math.abs(point.y) > root.clientHeight / 2;
      if (fresh || data.scene.names.length !== scene.names.length) tools.started = -1;
      [scene, frame] = [data.scene, null];
      if (fresh || !link.ahead) moved = data.moved;
      tools.bar.hidden = !link.handles("edit");
      holder.setAttribute("aria-label", `A graph of ${scene.names.length} nodes and ${scene.edges.length} edges`);
      if (fresh || scene.positions.some((point) => outside(toWorld(point))) && network.getScale() === 1 && !Object.keys(moved).length) refit();
      else if (!dragging) arrange();
    },
    show(step) {
      const sameScene = Boolean(frame);
      frame = frameAt(scene.frames, step);
      if (!sameScene) return redraw();
      context.clearRect(0, 0, holder.clientWidth, holder.clientHeight); // vis-network's own pass would only measure the nodes again
      draw();
    },
    dispose() {
      stopWatching();
      network.destroy();
    },
    /** What is on the screen, for tests. */
    inspect() {
      const lines = edgeLines(scene, points(), radius());
      const middles = lines.map((line) => (line.length > 2 ? line[line.length >> 1] : [0, 1].map((axis) => (line[0][axis] + line[1][axis]) / 2)));
      return { ...frame, names: scene.names, edges: scene.edges, points: points(), middles };
    },
  };
}
