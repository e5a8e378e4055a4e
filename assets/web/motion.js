// Movement that explains a change: short, visible from its first frame, and absent when the system asks for that.
const MILLISECONDS = 420;
const ONE_FRAME = 17;
const reduced = matchMedia("(prefers-reduced-motion: reduce)");

export const ease = (progress) => 1 - (1 - progress) ** 3;

export const between = (from, to, share) => from + (to - from) * share;

/** Call `draw(progress)` now and at every frame, until progress is 1. Returns the function that stops it early. */
export function animate(draw, milliseconds = MILLISECONDS) {
  const started = performance.now() - ONE_FRAME;
  let request;
  function tick() {
    const progress = reduced.matches ? 1 : Math.min(1, (performance.now() - started) / milliseconds);
    if (progress < 1) request = requestAnimationFrame(tick);
    draw(progress);
  }
  tick();
  return () => cancelAnimationFrame(request);
}
