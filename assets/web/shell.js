// What the whole page needs from the browser: a quiet address bar, shortcuts, and a link to copy.
import { element } from "./dom.js";
import { textOn } from "./palette.js";
import "./shell_clicker.js";

// Streamlit adds a history entry for each change of the address. Back should leave the page; Undo takes back a change.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, address) =>
  new URL(address, location.href).pathname === location.pathname ? history.replaceState(state, title, address) : pushState(state, title, address);

addEventListener("keydown", (event) => {
  if (event.target.closest?.("textarea, input[type=text]:not([aria-expanded=false]), input[type=number]")) return;
  const command = event.ctrlKey || event.metaKey;
  const key = event.key.toLowerCase();
  const name = key === "escape" ? "leave-presenter" : command && { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
  const button = name && document.querySelector(`.st-key-${name} button`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

/** With a query, the view is a link to copy. Without, it is invisible. */
export default function shell(root, link) {
  const field = element("input", { readonly: "", "aria-label": "Link to this page", onfocus: () => field.select() });
  const button = element("button", { type: "button", class: "ll-primary" });
  button.onclick = () => {
    field.select();
    // The clipboard API is missing on plain HTTP, which is how a classroom is often served.
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
  return {
    update({ query }) {
      document.documentElement.dataset.theme = textOn(link.theme.paper) === "#ffffff" ? "dark" : "light";
      if (query === undefined) return;
      field.value = location.origin + location.pathname + query;
      button.textContent = "Copy link";
      root.replaceChildren(field, button);
    },
  };
}
