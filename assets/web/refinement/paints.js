// The paints with which a round is done by hand.
import { element } from "../dom.js";
import { letter } from "../palette.js";
import { swatch } from "./pieces.js";

export default function paints(root, link) {
  root.classList.add("ll-panel");
  return {
    update({ paints: count, brush }) {
      const pot = (_, index) => element("button", { type: "button", "aria-label": `Paint ${letter(index)}`, "aria-pressed": String(index === brush), onclick: () => link.send("brush", index) }, swatch(index));
      root.replaceChildren(...Array.from({ length: count }, pot), element("button", { type: "button", onclick: () => link.send("clear") }, "Start again"));
    },
  };
}
