// The clock of a round's three beats, which the dictionary runs and the chips on the graph follow.
import { animate } from "../motion.js";

export const [COLLECT, GROUP, COLOUR] = [0, 1, 2];

/** `time` counts the beats that are done. `bags` has the middle of each node's chips, in the graph's pixels. */
export const clock = { time: 3, bags: new Map() };

/** How far a beat has got, from 0 to 1. */
export const done = (beat) => Math.max(0, Math.min(1, clock.time - beat));

/** Play the beats from `first` to `last`, and call `draw` at every frame. Returns the function that stops them. */
export function play(first, last, draw) {
  let stopped = false;
  function run(beat) {
    animate((progress) => {
      if (stopped) return;
      clock.time = beat + progress;
      draw();
      if (progress === 1 && beat < last) run(beat + 1);
    });
  }
  run(first);
  return () => (stopped = true);
}
