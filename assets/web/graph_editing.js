// The graph view's editing tools, which turn clicks into the `Edit`s of explorer/views/graph.py.
import { element } from "./dom.js";

const HINTS = {
  Select: "",
  "Add node": "Click an empty spot.",
  "Add edge": "Click one node, then another.",
  Delete: "Click a node or an edge.",
  Colour: "Click a node to give it the next colour.",
  Individualise: "Click a node to give it a colour of its own.",
};

export function editingTools(root, send, redraw) {
  const hint = element("span", { class: "ll-hint" });
  const buttons = Object.keys(HINTS).map((name) => element("button", { type: "button", onclick: () => choose(name) }, name));
  const bar = element("div", { class: "ll-edit", role: "toolbar", "aria-label": "Edit the graph" }, element("div", {}, ...buttons), hint);
  const tools = { bar, tool: "Select", started: -1, click };

  function choose(name) {
    Object.assign(tools, { tool: name, started: -1 });
    for (const button of buttons) button.setAttribute("aria-pressed", button.textContent === name);
    hint.textContent = HINTS[name];
    root.dataset.tool = name;
    redraw();
  }

  function click({ node, edge, at }) {
    const { tool, started } = tools;
    if (tool === "Add edge") {
      tools.started = started < 0 ? node : -1;
      if (started >= 0 && node >= 0) send({ action: "add edge", nodes: [started, node] });
      redraw();
    } else if (tool === "Add node") {
      if (node < 0) send({ action: "add node", at });
    } else if (node >= 0) {
      send({ action: tool === "Delete" ? "delete node" : tool.toLowerCase(), nodes: [node] });
    } else if (tool === "Delete" && edge >= 0) {
      send({ action: "delete edge", edge });
    }
  }

  choose("Select");
  return tools;
}
