// The open lesson's strip (see explorer/lessons/strip.py).
import { element, views } from "./dom.js";

const STRAYED = "You have changed the scene, and this step is about the lesson's own.";
let formula;

/** Python has escaped the words. KaTeX runs no command that loads or links to anything. */
function typeset(parts = []) {
  return parts.map(({ html, tex, display }) => {
    const span = element("span", { class: display ? "ll-display" : false });
    if (html) span.innerHTML = html;
    else formula.typeset(span, display ? `\\displaystyle ${tex}` : tex);
    return span;
  });
}

const hasMathematics = (data) =>
  [data.text, data.question, data.task, data.explanation, ...(data.goals ?? []).map((goal) => goal.text)].flat().some((part) => part?.tex !== undefined);

export default function lesson(root, link) {
  let data, shown, sending;

  function send(name, ...values) {
    // A player's last position must reach the old scene, not the next one.
    const waiting = () => [...views].some((view) => view.isConnected && view.link.timer);
    const { position } = data;
    const attempt = () => {
      sending = waiting();
      if (sending) setTimeout(attempt, 20);
      else link.send(name, position, ...values);
    };
    attempt();
  }

  const button = (label, ...event) => element("button", { type: "button", onclick: () => send(...event) }, label);
  const [title, count] = [element("b"), element("small")];
  const [restore, previous, next] = [button("Back to the scene", "restore"), button("Previous", "previous"), button("Next", "next")];
  next.classList.add("ll-primary");
  next.title = "Page Down runs through the rounds, the answer and the next step.";
  const body = element("div", { "aria-live": "polite" });
  const controls = element("nav", { "aria-label": "Lesson" }, restore, button("Leave", "leave"), previous, next);
  root.append(element("header", {}, title, count, controls), body);

  function answerForm() {
    const field = element("input", { "aria-label": "Your prediction", placeholder: "Your prediction", required: "", maxlength: 100, autocomplete: "off" });
    const onsubmit = (event) => {
      event.preventDefault();
      send("answer", event.submitter?.value || field.value);
    };
    const choices = data.choices.map((value) => element("button", { value, class: "ll-choice" }, value));
    const answers = choices.length ? choices : [field, element("button", { class: "ll-choice" }, "Check")];
    return element("form", { onsubmit }, ...answers, button("Show the answer", "answer", ""));
  }

  function goalList() {
    const item = ({ text, met }) => element("li", { "data-met": String(met) }, element("i", { role: "img", "aria-label": met ? "met" : "not met" }, met ? "✓" : ""), ...typeset(text));
    return element("ul", {}, ...data.goals.map(item));
  }

  function paragraphs() {
    const asked = data.question ?? data.task;
    const means = [data.choices && answerForm(), data.goals && goalList(), data.solvable && button("Show a solution", "answer", "")];
    return [
      data.text?.length && element("p", { class: "ll-told" }, ...typeset(data.text)),
      asked && element("div", { class: "ll-asked" }, element("b", {}, ...typeset(asked)), ...means.filter(Boolean)),
      data.verdict && element("p", { class: `ll-verdict ll-${data.tone}` }, element("b", {}, data.verdict), " ", ...typeset(data.explanation)),
      data.error && element("p", { class: "ll-error", role: "alert" }, data.error),
    ].filter(Boolean);
  }

  return {
    async update(fresh) {
      if (hasMathematics(fresh)) formula ??= await import("./formula.js");
      data = fresh;
      title.textContent = data.title;
      count.textContent = `${data.position + 1} of ${data.count}${data.strayed ? ` · ${STRAYED}` : ""}`;
      root.classList.toggle("ll-strayed", Boolean(data.strayed));
      root.classList.toggle("ll-exported", !link.handles("next"));
      restore.hidden = !data.changed;
      previous.disabled = !data.position;
      next.textContent = data.position + 1 < data.count ? "Next" : "Finish";
      // What is being typed stays for as long as the step says the same.
      const content = JSON.stringify({ ...data, changed: null, strayed: null });
      if (content === shown) return;
      shown = content;
      const hadFocus = body.contains(document.activeElement);
      body.replaceChildren(...paragraphs());
      if (hadFocus) next.focus();
    },
    isBusy: () => sending || link.ahead,
    forward: () => (data.choices || data.solvable ? send("answer", "") : send("next")),
    back: () => data.position && send("previous"),
  };
}
