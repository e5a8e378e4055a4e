// The browser's end of explorer/views/component.py: keep one view alive for each element, and carry its events.
//
// A view is a module whose default export takes (root, link) and returns {update(data), show?(step), light?(), dispose?()}.
import { element, load, sweep, views } from "./dom.js";
import { readTheme } from "./palette.js";
import { stepOf } from "./steps.js";
import { lightElements } from "./topics.js";

const LATEST_WINS = new Set(["step", "change", "move"]);
let serial = 0;

/** Streamlit keeps only the last value that was set, so every event is sent again until Python has seen it. */
class Link {
  queue = [];
  timer = null;

  send(name, ...values) {
    if (!this.handles(name)) return;
    clearTimeout(this.timer);
    this.timer = null;
    serial = Math.max(serial + 1, Date.now());
    this.queue = this.queue.filter((event) => !(LATEST_WINS.has(name) && event[1] === name));
    this.queue.push([serial, name, values]);
    this.setState("events", [...this.queue]);
  }

  sendAfter(milliseconds, name, ...values) {
    if (!this.handles(name)) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(name, ...values), milliseconds);
  }

  handles(name) {
    return Boolean(this.setState) && this.data.handles.includes(name);
  }

  /** Whether the user has done something that Python's data does not reflect yet. */
  get ahead() {
    return this.timer !== null || this.queue.length > 0;
  }
}

export async function mount({ data: message, parentElement, setStateValue }) {
  let root = parentElement.querySelector(":scope > .ll-view");
  if (root?.dataset.view !== message.view || root.dataset.key !== message.key) {
    root?.remove();
    root = element("div", { class: `ll-view ll-${message.view.replaceAll("/", "-")}`, "data-view": message.view, "data-key": message.key });
    parentElement.append(root);
    root.link = Object.assign(new Link(), { key: message.key });
    root.ready = load(message.view).then((module) => module.default(root, root.link));
  }
  const { link } = root;
  root.style.height = message.height ? `calc(var(--stage) * ${message.height})` : "";
  link.setState = setStateValue;
  link.message = message;
  root.view = await root.ready;
  sweep();
  if (link.message !== message || !root.isConnected) return;
  views.add(root);

  link.queue = link.queue.filter(([number]) => number > message.seen);
  link.theme = readTheme(root);
  const signature = [message.seen, link.theme.ink, message.json].join();
  if (signature === link.signature) return;
  link.signature = signature;
  link.data = JSON.parse(message.json);
  await root.view.update(link.data);
  root.view.show?.(stepOf(link.data.follows));
  lightElements(root);
  root.dataset.ready = "true";
}
