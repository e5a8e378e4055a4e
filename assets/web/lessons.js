// A lab's lessons in order (see explorer/lessons/menu.py).
import { element } from "./dom.js";

export default function lessons(root, link) {
  const entry = ({ name, title, summary, steps }) => {
    const parts = [element("b", {}, title), element("small", {}, `${steps} steps`), element("span", {}, summary)];
    return element("li", {}, element("button", { type: "button", onclick: () => link.send("begin", name) }, ...parts));
  };
  return { update: (data) => root.replaceChildren(element("ol", {}, ...data.lessons.map(entry))) };
}
