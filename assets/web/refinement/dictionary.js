// A round's dictionary, (own colour, neighbours' colours) → new colour, and the three beats in which it is made.
import { element, views } from "../dom.js";
import { between, ease } from "../motion.js";
import { frameAt } from "../steps.js";
import { COLLECT, COLOUR, GROUP, clock, done, play } from "./beats.js";
import { written } from "./chips.js";
import { swatch, thumbnail } from "./pieces.js";

const BEATS = [
  ["Collect", "Each node collects its neighbours' colours."],
  ["Group", "Nodes with the same colour and the same collection form a group."],
  ["Colour", "Each group gets a colour, which its nodes take when you press →."],
];

function row(entry, round, theme) {
  const item = (parts) => element("span", {}, ...parts.map(({ index, text }) => text ?? swatch(index)));
  const bag = element("span", { class: "ll-bag" }, ...written(entry).map(item));
  const cells = [
    element("span", { class: "ll-names" }, entry.names),
    swatch(entry.own),
    element("span", {}, bag),
    element("span", { class: "ll-new" }, "→ ", swatch(entry.new)),
    entry.tree.length ? thumbnail(entry.tree, round, theme) : element("span"),
  ];
  return element("div", { class: "ll-entry", "data-topic": `entry:${entry.new}`, tabindex: 0 }, ...cells);
}

export default function dictionary(root, link) {
  let shown, step, flights, stop;
  const graph = () => [...views].find((view) => view.isConnected && view.dataset.ready && view.dataset.key === link.data.graph);
  const [title, list, said] = [element("b"), element("section"), element("p")];
  const buttons = BEATS.map(([name], beat) => element("button", { type: "button", onclick: () => run(beat, beat) }, `${beat + 1}. ${name}`));
  root.classList.add("ll-panel");
  root.append(element("header", {}, title, ...buttons), said, list);

  /** A copy of each node's bag, to fly from the graph to its entry. */
  function launch() {
    const [origin, room] = [graph()?.getBoundingClientRect(), list.getBoundingClientRect()];
    return [...list.querySelectorAll(".ll-bag")].flatMap((bag, at) => {
      const { left, top, width, height } = bag.getBoundingClientRect();
      if (!origin || top > room.bottom || top < room.top) return [];
      return shown.entries[at].nodes.filter((node) => clock.bags.has(node)).map((node) => {
        const [[x, y], copy] = [clock.bags.get(node), bag.cloneNode(true)];
        copy.classList.add("ll-flying");
        root.append(copy);
        return { copy, from: [origin.left + x - width / 2, origin.top + y - height / 2], to: [left, top] };
      });
    });
  }

  function land() {
    for (const { copy } of flights ?? []) copy.remove();
    flights = null;
  }

  function draw() {
    const beat = Math.max(COLLECT, Math.ceil(clock.time) - 1);
    buttons.forEach((button, at) => button.setAttribute("aria-pressed", at === beat));
    said.textContent = shown.stable && beat === COLOUR ? "Each class is one group, so nothing splits: the colours are stable." : BEATS[beat][1];
    list.style.setProperty("--grouped", done(GROUP));
    list.style.setProperty("--coloured", ease(done(COLOUR)));
    if (done(GROUP) > 0 && done(GROUP) < 1) flights ??= launch();
    else land();
    for (const { copy, from, to } of flights ?? []) {
      [copy.style.left, copy.style.top] = to.map((end, axis) => `${between(from[axis], end, ease(done(GROUP)))}px`);
    }
  }

  function run(first, last) {
    stop?.();
    stop = play(first, last, () => {
      draw();
      graph()?.view.light();
    });
  }

  return {
    update() {},
    show(position) {
      const [forward, moved] = [position === step + 1, position !== step];
      [step, shown] = [position, frameAt(link.data.rounds, position)];
      const { entries, left_out, round } = shown;
      const trees = entries.some(({ tree }) => tree.length);
      const heads = ["Nodes", "Own", "Neighbours", "New", trees ? "What they have seen" : ""].map((text) => element("small", {}, text));
      const more = left_out ? [element("footer", {}, `and ${left_out.toLocaleString("en")} more`)] : [];
      title.textContent = `Next: round ${round.toLocaleString("en")}`;
      list.classList.toggle("ll-with-trees", trees);
      list.replaceChildren(element("div", {}, ...heads), ...entries.map((entry) => row(entry, round, link.theme)), ...more);
      // The nodes take their new colours in the beat before the first.
      if (forward && link.data.played) return run(COLLECT - 1, COLOUR);
      if (moved) {
        stop?.();
        const held = clock.time <= COLOUR;
        clock.time = COLOUR + 1;
        if (held) graph()?.view.light();
      }
      draw();
    },
    dispose: () => stop?.(),
    /** What is on the screen, for tests. */
    inspect: () => ({ ...shown, time: clock.time, bags: clock.bags.size }),
  };
}
