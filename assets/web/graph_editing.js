// The graph view's editing tools, which turn clicks into the `Edit`s of explorer/views/graph.py.
import { element } from "./dom.js";

const TOOLS = {
  Select: { hint: "" },
  "Add node": { hint: "Click an empty spot." },
  "Add edge": { hint: "Click one node, then another." },
  Delete: { hint: "Click a node or an edge.", action: "delete node" },
  Colour: { hint: "Click a node for its next colour.", action: "colour" },
  "Unique colour": { hint: "Click a node to set it apart.", action: "individualise" },
};
const DOUBLE_CLICK = { milliseconds: 500, pixels: 8 };

/** `send(change)` reports an edit. Nodes and edges come and go as the user saw them: see graph_events.js. */
export function editingTools(root, link, send, redraw) {
  const hint = element("span", { class: "ll-hint" });
  const buttons = Object.keys(TOOLS).map((name) => element("button", { type: "button", onclick: () => choose(name) }, name));
  const bar = element("div", { class: "ll-edit", role: "toolbar", "aria-label": "Edit the graph" }, ...buttons);
  const tools = { bar, hint, tool: "Select", started: null, click, choose };
  let previous = null;

  function choose(name) {
    Object.assign(tools, { tool: name, started: null });
    previous = null;
    for (const button of buttons) button.setAttribute("aria-pressed", button.textContent === name);
    hint.textContent = TOOLS[name].hint;
    root.dataset.tool = name;
    redraw();
  }

  /** Whether this is the second half of a double click, or a click on a spot whose change is not yet drawn. */
  function repeats([x, y]) {
    const near = previous && Math.hypot(x - previous.x, y - previous.y) < DOUBLE_CLICK.pixels;
    const soon = previous && (link.ahead || performance.now() - previous.time < DOUBLE_CLICK.milliseconds);
    previous = { x, y, time: performance.now() };
    return near && soon;
  }

  function click({ node, edge, at, pixel }) {
    const { tool, started } = tools;
    if ((tool === "Add node" || tool === "Delete") && repeats(pixel)) return;
    if (tool === "Add edge") {
      tools.started = started ? null : node;
      if (started && node) send({ action: "add edge", nodes: [started, node] });
      redraw();
    } else if (tool === "Add node") {
      if (!node) send({ action: "add node", at });
    } else if (node) {
      send({ action: TOOLS[tool].action, nodes: [node] });
    } else if (tool === "Delete" && edge) {
      send({ action: "delete edge", edge });
    }
  }

  choose("Select");
  return tools;
}
