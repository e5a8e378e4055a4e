// Runs a page of explorer/views/offline.py: one sheet at a time, with the way to the others.
import { element, icon, views } from "./dom.js";
import { mount } from "./mount.js";

const sheets = [...document.querySelectorAll("body > template")];
const main = document.querySelector("main");
const previous = element("button", { type: "button", onclick: () => turn(-1) }, icon("back"), "Previous");
const next = element("button", { type: "button", class: "ll-primary", onclick: () => turn(1) }, "Next", icon("forward"));
const count = element("span");
let position = 0;

function show() {
  main.replaceChildren(sheets[position].content.cloneNode(true));
  for (const parentElement of main.querySelectorAll("[data-message]")) mount({ data: JSON.parse(parentElement.dataset.message), parentElement });
  count.textContent = `Page ${position + 1} of ${sheets.length}`;
  previous.disabled = position === 0;
  next.disabled = position === sheets.length - 1;
}

function turn(by) {
  if (!sheets[position + by]) return;
  position += by;
  show();
}

// A clicker runs through the player's steps, and then turns the page.
addEventListener("keydown", (event) => {
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const player = [...views].find((root) => root.isConnected && root.dataset.view === "player");
  if (player?.link.data.labels[Number(player.dataset.step) + by] === undefined) turn(by);
  else player.view[by > 0 ? "forward" : "back"]();
});

if (sheets.length > 1) main.before(element("nav", { class: "ll-view ll-pages" }, count, previous, next));
if (document.body.matches(".ll-cell") && frameElement) {
  new ResizeObserver(() => (frameElement.style.height = `${document.documentElement.offsetHeight + 2}px`)).observe(document.body);
}
show();
