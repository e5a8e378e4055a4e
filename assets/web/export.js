// The browser's end of explorer/views/export.py: send the screen as a sheet (see sheet.py), and save the finished page.
import { element, save, views } from "./dom.js";

const LEFT_OUT = "[data-stale=true], .st-key-toolbar, .st-key-export-cover, [class*=st-key-overlay-], details:not([open]), style";
const CHOICES = "[data-testid=stSidebar] [data-testid=stSelectbox] input, [data-testid=stMain] [data-testid=stButtonGroup] [aria-checked=true]";
const POLL_MILLISECONDS = 50;
let saved;

/** Text and views keep their columns. Streamlit's widgets would need the server, and are left out. */
function copies(node) {
  if (node.matches(LEFT_OUT) || getComputedStyle(node).display === "none") return [];
  if (node.matches("[data-testid=stHtml]")) return [...node.children].map((child) => child.cloneNode(true));
  if (node.matches(".ll-view")) {
    return node.view.onlyInApp ? [] : [element("div", { "data-view": node.dataset.view, "data-message": JSON.stringify(node.link.message) })];
  }
  const inside = [...node.children].flatMap(copies);
  if (!inside.length) return [];
  if (node.matches("[data-testid=stColumn]")) return [element("div", { class: "ll-column", style: `flex-grow: ${node.offsetWidth}` }, ...inside)];
  if (node.matches(":has(> [data-testid=stColumn])")) return [element("div", { class: "ll-row" }, ...inside)];
  return node.matches(".st-key-lesson") ? [element("div", { class: "ll-strip" }, ...inside)] : inside;
}

function sheet() {
  const chosen = [...document.querySelectorAll(CHOICES)].map((node) => node.value || node.textContent).filter(Boolean);
  const parts = [...copies(document.querySelector("[data-testid=stMainBlockContainer]")), element("div", { class: "ll-note ll-quiet" }, chosen.join(" · "))];
  return parts.map((part) => part.outerHTML).join("");
}

function busy() {
  const running = document.querySelector("[data-testid=stApp]").dataset.testScriptState !== "notRunning";
  const loading = document.querySelector("[data-testid=stSkeleton], [data-testid^=stBidiComponent]:not(:has([data-ready]))");
  return running || loading || [...views].some((root) => root.isConnected && root.link.ahead);
}

async function settled() {
  for (let quiet = 0; quiet < 2; quiet = busy() ? 0 : quiet + 1) await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS));
}

/** Download the screen as a page, as the Share menu does. */
export function exportScreen() {
  document.querySelector(".ll-export").link.send("start");
}

export default function exporter(root, link) {
  const words = element("span", { role: "status" });
  root.append(element("div", {}, words, element("button", { type: "button", onclick: () => link.send("stop") }, "Cancel")));
  return {
    onlyInApp: true,
    update({ wanted, taken, of, file }) {
      root.hidden = !wanted;
      words.textContent = of > 1 ? `Exporting page ${Math.min(of, taken + 1)} of ${of}…` : "Exporting…";
      if (file) {
        if (saved !== wanted) save(file.name, file.text);
        saved = wanted;
        link.send("stop");
      } else if (wanted) settled().then(() => link.data.wanted === wanted && link.send("sheet", wanted, sheet()));
    },
  };
}
