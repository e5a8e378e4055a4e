// Where each player stands. Views that follow a player's channel change frame here, with no round trip to Python.
import { views } from "./dom.js";
import { lightElements } from "./topics.js";

const positions = new Map();

export function stepOf(channel) {
  return positions.get(channel) ?? 0;
}

export function setStep(channel, step) {
  if (positions.get(channel) === step) return;
  positions.set(channel, step);
  for (const root of views) {
    if (!root.isConnected || !root.dataset.ready || root.link.data.follows !== channel) continue;
    root.view.show(step);
    lightElements(root);
  }
}

export function frameAt(frames, step) {
  return frames[Math.min(step, frames.length - 1)];
}
