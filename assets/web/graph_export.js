// A graph to take away: as GraphML, and as one page that plays offline.
import { escapeMarkup, views, webAddress } from "./dom.js";
import { classColour, letter } from "./palette.js";
import { stepOf } from "./steps.js";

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

const source = async (file) => (await fetch(webAddress(file))).text();
const dataAddress = (code) => `data:text/javascript;charset=utf-8,${encodeURIComponent(code)}`;
const inScript = (value) => JSON.stringify(value).replaceAll("<", "\\u003c");

/** The modules, and all that they import, as an import map. A data address has no folder, so names become bare. */
async function importMap(files) {
  const imports = {};
  for (const file of files) {
    if (file in imports) continue;
    const code = await source(file);
    files.push(...[...code.matchAll(/from "\.\/(\w+\.js)"/g)].map((match) => match[1]));
    imports[file] = dataAddress(code.replace(/(from "|import\(`)\.\//g, "$1"));
  }
  return { imports };
}

/** A page with this graph, its player, and the other graphs and heat maps that follow that player. */
export async function offlinePage(graph) {
  const channel = graph.link.data.follows;
  const together = ({ dataset, link }) =>
    channel && dataset.view !== "chart" && (link.data.follows ?? link.data.channel) === channel;
  const roots = [...views].filter((root) => root.isConnected && (root === graph || together(root)));
  const messages = roots.map(({ dataset: { view, key }, link }) => {
    const json = JSON.stringify({ ...link.data, step: stepOf(channel) });
    return { view, key, json, seen: 0, height: view === "player" ? null : 1 };
  });
  const map = await importMap(["mount.js", "lib/vis.js", ...messages.map(({ view }) => `${view}.js`)]);
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>liftlab</title>
<style>${await source("views.css")}</style>
<script type="importmap">${inScript(map)}</script>
<body class="ll-offline"><main></main><footer></footer>
<script type="module">
import { mount } from "mount.js";
for (const data of ${inScript(messages)}) {
  const parentElement = document.createElement("div");
  document.querySelector(data.height ? "main" : "footer").append(parentElement);
  mount({ data, parentElement });
}
</script></body></html>
`;
}
