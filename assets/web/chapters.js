// The way between a lab's views: its chapters, and the open one's own tabs (see explorer/views/layout.py).
import { element } from "./dom.js";

export default function chapters(root, link) {
  const lastOpen = new Map();
  let chosen;

  function tab(title, name, current) {
    function onclick() {
      if (name === chosen) return;
      link.send("choose", name);
      draw(name);
    }
    return element("button", { type: "button", "aria-current": current && "page", "data-name": name, onclick }, title);
  }

  function draw(name) {
    chosen = name;
    const all = link.data.chapters;
    const open = all.find(({ views }) => views.some((view) => view.name === chosen)) ?? all[0];
    lastOpen.set(open.title, chosen);
    const way = ({ title, views }) => (views.find((view) => view.name === lastOpen.get(title)) ?? views[0]).name;
    const inner = open.views.length > 1 ? open.views : [];
    const focused = [...root.querySelectorAll("button")].indexOf(document.activeElement);
    root.replaceChildren(
      element("nav", { "aria-label": "Chapters" }, ...all.map((chapter) => tab(chapter.title, way(chapter), chapter === open))),
      element("nav", { "aria-label": "In this chapter" }, ...inner.map((view) => tab(view.title, view.name, view.name === chosen))));
    root.querySelectorAll("button")[focused]?.focus();
  }

  return { update: (data) => draw(link.ahead ? chosen : data.chosen), onlyInApp: true };
}
