// A table of text as typed (see explorer/views/table.py).
import { element } from "./dom.js";
import { classColour, letter, textOn } from "./palette.js";
import { classTopic } from "./topics.js";

function content(cell) {
  if (typeof cell === "string") return cell;
  const colour = classColour(cell.index);
  return element("span", { class: "ll-swatch", style: `background:${colour};color:${textOn(colour)}` }, letter(cell.index));
}

export default function table(root, link) {
  return {
    update(data) {
      const cells = (tag, row) => row.map((cell, at) => element(tag, { class: data.numeric[at] && "ll-numeric" }, content(cell)));
      const row = (values, at) => {
        const choose = () => link.send("row", at, values[0]);
        const swatch = values.find((cell) => typeof cell !== "string");
        const topic = data.topics[at] ?? (swatch ? classTopic(swatch.index) : false);
        const active = link.handles("row") && { tabindex: 0, onclick: choose, onkeydown: (event) => event.key !== "Enter" || choose() };
        return element("tr", { "aria-selected": String(data.selected.includes(at)), "data-topic": topic, ...active }, ...cells("td", values));
      };
      const rest = data.more ? [element("caption", {}, `and ${data.more.toLocaleString("en")} more rows${link.setState ? " in the download" : ""}`)] : [];
      const head = element("thead", {}, element("tr", {}, ...cells("th", data.header)));
      root.style.maxHeight = `calc(var(--stage) * ${data.height})`;
      root.replaceChildren(element("table", {}, ...rest, head, element("tbody", {}, ...data.rows.map(row))));
    },
  };
}
