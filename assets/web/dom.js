// Small pieces of page that the views share. Text always goes in as text nodes, never as markup.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

/** The root elements of the views on the page. */
export const views = new Set();

export function sweep() {
  for (const root of views) {
    if (root.isConnected) continue;
    views.delete(root);
    root.view.dispose?.();
  }
}

const ICONS = {
  first: "M6 5v14M18 5l-9 7 9 7z",
  back: "M15 5l-7 7 7 7",
  play: "M8 5l11 7-11 7z",
  pause: "M9 5v14M15 5v14",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l9 7-9 7z",
  export: "M12 4v11M7 11l5 5 5-5M5 20h14",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
};

export function icon(name) {
  const holder = document.createElement("span");
  holder.innerHTML = `<svg class="ll-icon" viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  return holder.firstChild;
}

export function iconButton(name, label, onclick) {
  return element("button", { type: "button", title: label, "aria-label": label, onclick }, icon(name));
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A menu of downloads. `formats()` maps each label to [file extension, function that makes the content], or to a function that does it all. */
export function exportMenu(name, formats) {
  const list = element("div", { class: "ll-menu" });
  const summary = element("summary", { title: "Export", "aria-label": "Export" }, icon("export"));
  const menu = element("details", { onmouseleave: () => (menu.open = false) }, summary, list);
  summary.onclick = () => {
    const entries = Object.entries(formats()).map(([label, format]) => {
      const onclick = async () => {
        menu.open = false;
        if (typeof format === "function") return format();
        const [extension, make] = format;
        save(`${name}.${extension}`, await make());
      };
      return element("button", { type: "button", onclick }, label);
    });
    list.replaceChildren(...entries);
  };
  return menu;
}

/**
 * Show `describe([x, y])` beside the pointer while it is over the surface, unless that is empty. Returns the function
 * that asks again, which a view calls when it has changed under a pointer that has not moved.
 */
export function tooltip(root, surface, describe) {
  const tip = element("div", { class: "ll-tip", hidden: "" });
  root.append(tip);
  let at = null;

  function refresh() {
    const text = at && describe(at);
    tip.hidden = !text;
    if (!text) return;
    const [x, y] = at;
    tip.textContent = text;
    tip.style.left = `${Math.max(0, Math.min(x + 14, root.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${y + 18 + tip.offsetHeight < root.clientHeight ? y + 18 : Math.max(0, y - 10 - tip.offsetHeight)}px`;
  }

  for (const name of ["pointermove", "pointerdown", "pointerleave"]) {
    surface.addEventListener(name, (event) => {
      const lifted = name === "pointerleave" && event.pointerType === "touch"; // a finger's tooltip stays until the next touch
      if (lifted) addEventListener("pointerdown", () => (at = null) || refresh(), { once: true, capture: true });
      else at = name === "pointerleave" ? null : pointIn(root, event);
      refresh();
    });
  }
  return refresh;
}

/** How much larger than usual the page's text is: more than 1 in the presenter view. */
export function textScale() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
}

export function pointIn(root, event) {
  const box = root.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** Call back when the root changes size. Returns the function that stops this. */
export function onResize(root, callback) {
  let size = [root.clientWidth, root.clientHeight].join();
  const observer = new ResizeObserver(() => {
    const now = [root.clientWidth, root.clientHeight].join();
    if (now !== size && root.clientWidth) callback();
    size = now;
  });
  observer.observe(root);
  return () => observer.disconnect();
}

/** A module of assets/web by its name, such as "graph" or "refinement/chips". */
export function load(name) {
  return import(`./${name}.js`);
}

/** A library that an installed package ships (see explorer/views/web.py): its default export, or the global it defines. */
export async function library(name) {
  return (await load(`lib/${name}`)).default ?? globalThis[name];
}

export function escapeMarkup(text) {
  return String(text)
    .replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, "\ufffd")
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
