// A graph as GraphML.
import { escapeMarkup } from "./dom.js";
import { classColour, letter } from "./palette.js";

export function toGraphml(scene, frame, place) {
  const keys = [["class", "node", "string"], ["fill", "node", "string"], ["color", "node", "string"], ["x", "node", "double"], ["y", "node", "double"], ["label", "edge", "string"], ["weight", "edge", "double"]];
  const data = (values) =>
    Object.entries(values).map(([key, value]) => (value == null || value === "" ? "" : `<data key="${key}">${escapeMarkup(value)}</data>`)).join("");
  const repeated = new Set(scene.names).size < scene.names.length;
  const id = (node) => escapeMarkup(repeated ? `${scene.names[node]} (${node + 1})` : scene.names[node]);
  const node = (_, at) => {
    const index = frame.classes[at] ?? -1;
    const [x, y] = place(at);
    return `<node id="${id(at)}">${data({ ...(index >= 0 && { class: letter(index), fill: classColour(index) }), color: scene.colours[at], x, y })}</node>`;
  };
  const edge = ([a, b], at) =>
    `<edge source="${id(a)}" target="${id(b)}">${data({ label: scene.edge_labels[at], weight: scene.weights[at] })}</edge>`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...keys.map(([name, owner, type]) => `<key id="${name}" for="${owner}" attr.name="${name}" attr.type="${type}"/>`),
    `<graph edgedefault="${scene.directed ? "directed" : "undirected"}">`,
    ...scene.names.map(node),
    ...scene.edges.map(edge),
    "</graph>\n</graphml>\n",
  ].join("\n");
}
