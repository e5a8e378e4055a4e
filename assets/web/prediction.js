// A lesson's question, with its choices or a box for the answer.
import { element } from "./dom.js";

export default function prediction(root, link) {
  const field = element("input", { "aria-label": "Your prediction", placeholder: "Your prediction", required: "", maxlength: 100 });
  const onsubmit = (event) => {
    event.preventDefault();
    link.send("predict", event.submitter?.value || field.value);
  };
  return {
    update({ question, choices }) {
      const buttons = choices.map((value) => element("button", { value }, value));
      const answer = choices.length ? buttons : [field, element("button", {}, "Check")];
      root.replaceChildren(element("form", { onsubmit }, element("b", {}, question), ...answer));
    },
  };
}
