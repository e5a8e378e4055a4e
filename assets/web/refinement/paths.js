// What one pair (u, v) counts in a round: the paths u–g–v, grouped by the colours of their two steps.
import { element } from "../dom.js";
import { classColour } from "../palette.js";
import { frameAt } from "../steps.js";
import { swatch } from "./pieces.js";

const stop = (name) => element("span", { class: "ll-stop" }, name);
const step = (index) => element("span", { class: "ll-step", style: `--tint: ${classColour(index)}` }, swatch(index));

function row({ classes, count, names }, at, tuple) {
  const path = tuple.length === 2 ? [stop(tuple[0]), step(classes[0]), stop("g"), step(classes[1]), stop(tuple[1])] : classes.map(swatch);
  return element("div", { class: "ll-entry", "data-topic": `group:${at}`, tabindex: 0 },
    element("span", { class: "ll-path" }, ...path), element("b", {}, `× ${count.toLocaleString("en")}`), element("span", { class: "ll-names" }, names));
}

export default function paths(root, link) {
  root.classList.add("ll-panel");
  return {
    update() {},
    show(position) {
      const [{ tuple }, { round, own, new: next, groups, left_out, meanings }] = [link.data, frameAt(link.data.rounds, position)];
      const pair = tuple.length === 2;
      const heads = [pair ? "Colours of the two steps" : "Colours with g in each place", "Count", "Nodes g"].map((text) => element("small", {}, text));
      const more = left_out ? [element("footer", {}, `and ${left_out.toLocaleString("en")} more groups`)] : [];
      root.replaceChildren(
        element("header", {}, element("b", {}, `Next: round ${round}`), element("span", { "data-topic": "own" }, `(${tuple.join(", ")}): `, swatch(own), " → ", swatch(next))),
        element("p", {}, pair ? "The pair counts its paths through each node g. Pairs stay alike if all their counts agree." : "Each node g is put in each place. Tuples stay alike if all their counts agree."),
        element("section", {}, element("div", {}, ...heads), ...groups.map((group, at) => row(group, at, tuple)), ...more,
          element("footer", {}, ...meanings.flatMap(([index, words]) => [swatch(index), ` ${words} `]))));
    },
  };
}
