// A plain textarea with clear text, over a highlighted copy of that text (see explorer/views/editor.py).
import { element } from "./dom.js";

const PAUSE_MILLISECONDS = 80;
const MOST_HIGHLIGHTED = 60_000;
const KINDS = ["comment", "word", "number", "operator"];

export default function editor(root, link) {
  const copy = element("div", { class: "ll-lines", "aria-hidden": "true" });
  const area = element("textarea", { spellcheck: "false", autocapitalize: "off", autocomplete: "off" });
  const message = element("p");
  root.append(element("div", { class: "ll-scroll" }, element("div", {}, copy, area)), message);
  let data, pattern, keywords;

  function tokens(line, column) {
    const parts = [...line.matchAll(pattern)].map((match) => {
      const kind = KINDS[match.slice(1).findIndex(Boolean)] ?? "plain";
      const wrong = column > match.index && column <= match.index + match[0].length;
      const name = kind === "word" && keywords.has(match[0]) ? "keyword" : kind;
      return element("span", { class: `ll-${name}${wrong ? " ll-wrong" : ""}` }, match[0]);
    });
    return column > line.length ? [...parts, element("span", { class: "ll-missing" })] : parts;
  }

  function highlight() {
    const current = area.value === data.text;
    const error = current ? data.error : null;
    const lit = new Set(current ? data.lit : []);
    const plain = area.value.length > MOST_HIGHLIGHTED;
    const lines = plain ? [] : area.value.split("\n").map((line, at) => {
      const wrong = error?.line === at + 1;
      return element("div", { class: wrong ? "ll-wrong-line" : lit.has(at + 1) && "ll-lit-line" }, ...tokens(line, wrong ? error.column : 0));
    });
    copy.replaceChildren(...(plain ? [`${area.value}\n`] : lines));
  }

  area.oninput = () => {
    highlight();
    link.sendAfter(PAUSE_MILLISECONDS, "change", area.value);
  };
  area.onblur = () => link.timer && link.send("change", area.value);

  return {
    update(fresh) {
      data = fresh;
      keywords = new Set(data.language.keywords);
      pattern = new RegExp(`(${data.language.comment})|([\\p{L}_][\\p{L}\\p{N}_]*)|(\\d+\\.?\\d*(?:[eE][+-]?\\d+)?)|([-+*/^<>=!&|~]+)|\\s+|.`, "gu");
      if (!link.ahead && area.value !== data.text) area.value = data.text;
      area.readOnly = !link.handles("change");
      area.setAttribute("aria-label", data.label);
      area.setAttribute("aria-invalid", Boolean(data.error));
      message.textContent = data.error?.message ?? data.hint;
      message.className = data.error ? "ll-failed" : "";
      message.role = data.error ? "alert" : null;
      highlight();
      if (document.activeElement !== area) copy.querySelector(".ll-wrong-line, .ll-lit-line")?.scrollIntoView({ block: "nearest", container: "nearest" });
    },
  };
}
