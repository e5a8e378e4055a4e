// Step, scrub and play, by buttons, slider and keys.
import { element, icon, iconButton, views } from "./dom.js";
import { setStep } from "./steps.js";

const PAUSE_MILLISECONDS = 250;
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", " ": "toggle" };
const TYPING = "textarea, select, input:not([type=checkbox], [type=radio], [aria-expanded=false], .ll-player *), [role=slider], [role=listbox], [role=dialog] *";

// A control that the user reached with Tab keeps its own keys. One that was merely clicked does not.
let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false), true);
addEventListener("keydown", (event) => {
  tabbed ||= event.key === "Tab";
  const root = [...views].find((view) => view.isConnected && view.dataset.view === "player");
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.shiftKey;
  if (!root || !KEYS[event.key] || modified || event.target.closest?.(tabbed ? `button, input, summary, ${TYPING}` : TYPING)) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === " ") document.activeElement?.blur();
  root.view[KEYS[event.key]]();
}, true);

export default function player(root, link) {
  let data, step, timer;
  const last = () => data.labels.length - 1;

  function show(position) {
    step = Math.max(0, Math.min(last(), position));
    slider.value = root.dataset.step = step;
    slider.style.setProperty("--done", `${(100 * step) / (last() || 1)}%`);
    slider.setAttribute("aria-valuetext", (label.textContent = data.labels[step]));
    caption.textContent = caption.title = data.captions[step] ?? "";
    buttons.first.disabled = buttons.back.disabled = step === 0;
    buttons.forward.disabled = buttons.last.disabled = step === last();
    setStep(data.channel, step);
  }

  function go(position) {
    const before = step;
    show(position);
    if (step !== before) link.sendAfter(PAUSE_MILLISECONDS, "step", step);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    const tick = () => {
      go(step + 1);
      if (step === last() || !root.isConnected) setPlaying(false);
    };
    timer = playing ? setInterval(tick, Math.max(30, Math.min(data.seconds * 1000, 15_000 / last()))) : null;
    buttons.play.replaceChildren(icon(playing ? "pause" : "play"));
    buttons.play.setAttribute("aria-label", playing ? "Pause" : "Play");
  }

  const jump = (where) => () => {
    setPlaying(false);
    go(where());
  };
  const [back, forward] = [jump(() => step - 1), jump(() => step + 1)];

  function toggle() {
    if (timer || !last()) return setPlaying(false);
    go(step === last() ? 0 : step + 1);
    setPlaying(step < last());
  }

  const buttons = {
    first: iconButton("first", "First", jump(() => 0)),
    back: iconButton("back", "Back", back),
    play: iconButton("play", "Play", toggle),
    forward: iconButton("forward", "Forward", forward),
    last: iconButton("last", "Last", jump(last)),
  };
  buttons.play.classList.add("ll-primary");
  buttons.play.title = "Play or pause (space). The arrow keys step.";
  const slider = element("input", { type: "range", min: 0, "aria-label": "Step", oninput: jump(() => Number(slider.value)) });
  const label = element("b");
  const caption = element("p", { "aria-live": "polite" });
  root.append(element("div", {}, ...Object.values(buttons), slider, label), caption);

  return {
    update(fresh) {
      data = fresh;
      slider.max = last();
      slider.disabled = buttons.play.disabled = last() === 0;
      caption.hidden = !data.captions.length;
      label.style.minWidth = `${data.labels.reduce((most, text) => Math.max(most, text.length), 0) * 0.9}ch`;
      show(link.ahead ? step : data.step);
    },
    back,
    forward,
    toggle,
    dispose: () => clearInterval(timer),
  };
}
