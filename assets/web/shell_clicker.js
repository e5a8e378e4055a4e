// Page Down and Page Up, which are all that a clicker has: through the player's steps, then the lesson's.
import { views } from "./dom.js";

const DIRECTIONS = { PageDown: "forward", PageUp: "back" };
const MOST_PRESSES = 12;
const presses = [];

const shown = (name) => [...views].find((root) => root.isConnected && root.dataset.view === name && root.dataset.ready);
const isRunning = () => document.querySelector("[data-testid=stApp]").dataset.testScriptState !== "notRunning";

/** Returns whether the player had anywhere to go. In a lesson, a long run of steps is taken in strides. */
function stepPlayer(direction, inLesson) {
  const player = shown("player");
  if (!player) return false;
  const last = player.link.data.labels.length - 1;
  if (Number(player.dataset.step) === (direction === "forward" ? last : 0)) return false;
  for (let stride = inLesson ? Math.ceil(last / MOST_PRESSES) : 1; stride > 0; stride--) player.view[direction]();
  return true;
}

let turning = false;

/** A press that comes while the lesson is turning waits for the new scene, and so means the same as a slow one. */
function work() {
  while (presses.length) {
    const lesson = shown("lesson");
    const drawing = [...document.querySelectorAll("[data-testid^=stBidiComponent]")].some((at) => !at.querySelector("[data-ready]"));
    if (turning && lesson && (lesson.view.isBusy() || isRunning() || drawing)) return setTimeout(work, 40);
    const direction = presses.shift();
    turning = !stepPlayer(direction, lesson);
    if (turning) lesson?.view[direction]();
  }
}

addEventListener("keydown", (event) => {
  const direction = DIRECTIONS[event.key];
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
  const scrolls = event.target.closest?.("textarea, [aria-expanded=true], [role=listbox], [role=dialog] *");
  if (!direction || modified || scrolls || !(shown("player") || shown("lesson"))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (presses.push(direction) === 1) work();
}, true);
