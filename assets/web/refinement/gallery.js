// The groups of a data set that collide, each as a card with two of its graphs (see explorer/labs/refinement/data_set.py).
import { element, icon } from "../dom.js";
import { classColour } from "../palette.js";
import { scale, svg } from "../svg.js";

const SIDE = 100;
const MARGIN = 8;

function thumbnail({ positions, edges, classes }, theme) {
  const spans = [0, 1].map((axis) => positions.map((point) => point[axis])).map((all) => [Math.min(...all), Math.max(...all)]);
  const reach = Math.max(...spans.map(([low, high]) => high - low), 1e-9) / 2;
  const [x, y] = spans.map(([low, high]) => scale([(low + high) / 2 - reach, (low + high) / 2 + reach], [MARGIN, SIDE - MARGIN]));
  const points = positions.map(([u, v]) => [x(u), SIDE - y(v)]);
  const r = Math.min(6, 17 / Math.sqrt(points.length));
  return svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, "aria-hidden": true },
    svg("path", { d: edges.map(([a, b]) => `M${points[a]}L${points[b]}`).join(""), stroke: theme.edge, "stroke-width": r / 3.5 }),
    points.map(([cx, cy], node) => svg("circle", { cx, cy, r, fill: classColour(classes[node]) })));
}

export default function gallery(root, link) {
  function card({ pair, size, labels, thumbnails }, verdict, open) {
    const others = size > 2 ? `, of ${size.toLocaleString("en")}` : "";
    const name = `Graphs ${pair.join(" and ")}${others}`;
    const side = (graph, at) => element("span", {}, thumbnail(graph, link.theme), labels.length ? element("small", {}, `label ${labels[at]}`) : "");
    return element("button", { class: "ll-card", "aria-label": name, "aria-current": String(pair) === String(open), onclick: () => link.send("open", ...pair) },
      element("div", {}, ...thumbnails.map(side)), element("b", {}, name), element("span", {}, verdict));
  }

  function update({ title, groups, verdicts, open, page, more }) {
    const turn = (label, picture, to, possible) =>
      element("button", { "aria-label": label, title: label, disabled: !possible, onclick: () => link.send("page", to) }, icon(picture));
    const pages = page || more ? [turn("Earlier groups", "back", page - 1, page > 0), turn("Later groups", "forward", page + 1, more)] : [];
    const scrolled = root.dataset.page === String(page) ? root.lastChild.scrollTop : 0;
    root.dataset.page = page;
    root.replaceChildren(
      element("header", {}, element("span", { "data-topic": "groups" }, title), ...pages),
      element("section", {}, ...groups.map((group, at) => card(group, verdicts[at], open))));
    root.lastChild.scrollTop = scrolled;
  }
  return { update };
}
