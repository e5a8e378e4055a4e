// Lines of a formula or an algorithm, which can follow a player (see explorer/views/listing.py).
import { element } from "./dom.js";
import { frameAt } from "./steps.js";

export default function listing(root) {
  const [title, body] = [element("b"), element("div", { class: "ll-rows" })];
  root.append(title, body);
  let data, page;

  const row = ({ margin, text, tone }) =>
    element("div", { "data-tone": tone, class: tone === "lit" && "ll-lit-line" }, element("span", {}, margin), element("span", {}, text));

  return {
    update: (fresh) => (data = fresh),
    show(step) {
      page = frameAt(data.pages, step);
      title.textContent = title.title = page.title;
      body.replaceChildren(...page.rows.map(row));
      const lit = [...body.querySelectorAll(".ll-lit-line")];
      const hidden = lit.length && lit.at(-1).offsetTop + lit.at(-1).offsetHeight > body.clientHeight;
      body.scrollTop = hidden ? lit[0].offsetTop - 4 : 0;
    },
    /** What is on the screen, for tests. */
    inspect: () => page,
  };
}
