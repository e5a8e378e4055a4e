// A typeset formula whose terms light their part of the picture (see explorer/views/formula.py).
import { element, library, onResize } from "./dom.js";
import { classColour, textOn } from "./palette.js";
import { frameAt } from "./steps.js";
import { lightElements } from "./topics.js";

const katex = await library("katex");
const OPTIONS = { throwOnError: false, strict: false, maxSize: 10, trust: ({ command }) => command === "\\htmlData" };
const SMALLEST = 0.72;

const fromHex = (hex) => new TextDecoder().decode(Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)));

/** Set the TeX in the node. */
export function typeset(node, tex) {
  katex.render(tex, node, OPTIONS);
  // Streamlit ships KaTeX 0.18 with the style sheet of 0.16, in which class names have no prefix.
  for (const part of node.querySelectorAll(".katex-html [class*=katex-]")) part.className += ` ${part.className.replaceAll("katex-", "")}`;
  for (const term of node.querySelectorAll("[data-term]")) {
    const { tint, chip } = term.dataset;
    term.dataset.topic = fromHex(term.dataset.term);
    if (tint) term.style.setProperty("--tint", classColour(Number(tint)));
    if (chip) Object.assign(term.style, { background: classColour(Number(chip)), color: textOn(classColour(Number(chip))) });
    else term.tabIndex = 0;
  }
  lightElements(node);
}

export default function formula(root) {
  const line = element("div");
  root.append(line);
  let frames, shown;

  /** A formula that is too wide is set smaller, and past a point runs on over more lines. */
  function fit() {
    line.style.fontSize = "";
    const widths = [...line.querySelectorAll(".base")].map((piece) => piece.getBoundingClientRect().width);
    const room = 0.98 * root.clientWidth;
    const inOneLine = room / widths.reduce((sum, width) => sum + width, 0);
    line.style.fontSize = `${Math.min(1, inOneLine >= SMALLEST ? inOneLine : Math.min(0.9, room / Math.max(...widths)))}em`;
  }

  document.fonts.addEventListener("loadingdone", fit);
  const stopWatching = onResize(root, fit);
  return {
    update: (data) => (frames = data.frames),
    show(step) {
      if (frameAt(frames, step) === shown) return;
      shown = frameAt(frames, step);
      typeset(line, `\\displaystyle ${shown.replaceAll("\\qquad", "\\allowbreak\\qquad")}`);
      fit();
    },
    dispose() {
      stopWatching();
      document.fonts.removeEventListener("loadingdone", fit);
    },
    /** What is on the screen, for tests. */
    inspect: () => ({ tex: shown, text: line.querySelector(".katex-html")?.textContent, failed: Boolean(line.querySelector(".katex-error")) }),
  };
}
