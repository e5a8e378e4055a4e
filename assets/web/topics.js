// What the user points at. Linked views light each other here, with no round trip to Python.
//
// A topic is any string. An element with `data-topic` (several go on lines of their own) takes part by itself: it
// announces its topics under the pointer or the focus, and has the class `ll-pointed` while one of them is announced.
// A view that draws on a canvas calls `point`, and has a method `light`.
import { views } from "./dom.js";

export const classTopic = (index) => `class:${index}`;
export const nodeTopic = (name) => `node:${name}`;

/** The topics that are pointed at, and the root of the view in which the pointer is. */
export const pointed = { topics: new Set(), source: null };

const topicsOf = (node) => node?.dataset.topic.split("\n").filter(Boolean) ?? [];

/** Light the elements under `scope`. A view calls this when it has made new ones. */
export function lightElements(scope) {
  for (const node of scope.querySelectorAll("[data-topic]")) {
    node.classList.toggle("ll-pointed", topicsOf(node).some((topic) => pointed.topics.has(topic)));
  }
}

export function point(topics, source) {
  if (topics.length === pointed.topics.size && topics.every((topic) => pointed.topics.has(topic))) return;
  Object.assign(pointed, { topics: new Set(topics), source });
  lightElements(document);
  for (const root of views) if (root.isConnected && root.dataset.ready) root.view.light?.();
}

function enter({ target }) {
  point(topicsOf(target.closest?.("[data-topic]")), target.closest?.(".ll-view"));
}

addEventListener("pointerover", enter);
addEventListener("focusin", (event) => event.target.matches?.("[data-topic]:focus-visible") && enter(event));
addEventListener("focusout", (event) => event.target.matches?.("[data-topic]:not(:hover)") && point([], null));
document.documentElement.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point([], null));
