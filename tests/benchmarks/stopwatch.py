"""Time an action in Chromium, from the input event to the frame that shows its result."""

from tests.browser.driver import BUSY

# `painted` resolves just after the next frame has been produced.
_ARM = """([kind, busy]) => {
  const isBusy = new Function(`return ${busy}`);
  const painted = () => new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(0);
  }));
  const once = { capture: true, once: true };
  const next = (...names) => new Promise((done) => names.forEach((name) => addEventListener(name, done, once)));
  window.measured = window.asked = null;
  (async () => {
    const { timeStamp } = await next("click", "keydown", "input");
    if (kind === "peer") while ((await next("message")).data !== "drawn");
    let end = await painted();
    for (let was = true, now = end; kind === "page" && (!window.asked || was || now - end < 400); ) {
      const is = isBusy();
      now = await painted();
      if (is || was || !window.asked) end = now;
      was = is;
    }
    window.measured = (end - timeStamp) / 1000;
  })();
}"""


def seconds(page, action, kind="page"):
    """`kind` is "page" for an answer from the server, "step" for one from the browser, or "peer" for pyvis_app."""
    page.evaluate(_ARM, [kind, BUSY])
    action()
    return page.wait_for_function("window.measured", polling=200, timeout=120_000).json_value()
