"""Start the app on loopback and use it in Chromium, as a visitor does."""

import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from liftlab.explorer.state import saved
from tests.processes import COMMAND

NO_CHROMIUM = "no Chromium on PATH; install one or set LIFTLAB_CHROMIUM to its path"

# Streamlit shows nothing between asking for a run and hearing that it began. Such a request starts with this byte.
WATCH_SOCKET = """{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    if (new Uint8Array(data)[0] === 0x5a) {
      window.unanswered = window.asked = true;
      this.addEventListener('message', () => (window.unanswered = false), { once: true });
    }
    send.call(this, data);
  };
}"""
# The script is running, or a view has yet to draw its data or to have an event answered.
BUSY = """document.querySelector('[data-testid=stApp]')?.dataset.testScriptState !== 'notRunning'
  || window.unanswered
  || !document.querySelector('.ll-shell[data-ready]')
  || !!document.querySelector('[data-testid=stSkeleton]')
  || [...document.querySelectorAll('[data-testid^=stBidiComponent]')].some((at) => !at.querySelector('[data-ready]'))
  || [...document.querySelectorAll('.ll-view')].some((root) => root.link.ahead || root.view?.isBusy?.())"""
# Quiet for long enough that no debounced event is still to come.
SETTLED = f"""() => {{
  if (({BUSY}) || !window.quietSince) window.quietSince = performance.now();
  return performance.now() - window.quietSince > 250 || !!document.querySelector('[data-testid=stException]');
}}"""


def find_chromium():
    names = [os.environ.get("LIFTLAB_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome", "chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def _relay(descriptor):
    """Pass on what the server prints, such as a page's traceback, so that a failing test shows it."""
    with open(descriptor, errors="replace") as lines:
        for line in lines:
            sys.stderr.write(line)


@contextmanager
def serving(*options, command=COMMAND, port=0, **popen):
    """Run the app on a free port, unless one is given. Gives the process, whose `address` is its URL."""
    arguments = [*command, "--no-browser", "--port", str(port), *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            process.address = re.search(r"http://\S+", process.stdout.readline())[0]
            threading.Thread(target=_relay, args=(os.dup(process.stdout.fileno()),), daemon=True).start()
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(10)
            finally:
                process.kill()


@contextmanager
def browsing():
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[only_loopback, "--no-proxy-server"])
        yield browser
        browser.close()


class Visitor:
    """One browser context. Every action waits until the page has answered. `page` is Playwright's."""

    def __init__(self, browser, address, size=(1366, 768), theme="light", scale=1, touch=False):
        viewport = {"width": size[0], "height": size[1]}
        self.address = address
        self.context = browser.new_context(
            viewport=viewport, color_scheme=theme, device_scale_factor=scale, has_touch=touch
        )
        self.context.set_default_timeout(60_000)
        self.context.add_init_script(WATCH_SOCKET)
        self.page = self.context.new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error.stack}"))
        self.page.on("request", self._note_request)

    def _note_request(self, request):
        parts = urlsplit(request.url)
        if parts.scheme in ("http", "https") and parts.hostname != "127.0.0.1":
            self.faults.append(f"request to another host: {request.url}")

    def link(self, lab="", values=None):
        """A lab's address, with `values` by field name as they would be stored in a link."""
        query = f"?s={saved.to_link(saved.Saved(lab, values))}" if values else ""
        return f"{self.address}/{lab}{query}"

    def open(self, lab="", values=None):
        return self.visit(self.link(lab, values))

    def visit(self, address):
        self.page.goto(address)
        return self.settle()

    def settle(self):
        self.page.evaluate("window.quietSince = 0")
        self.page.wait_for_function(SETTLED, polling=25)
        assert not self.page.get_by_test_id("stException").count(), "the page raised; see the server's log"
        assert "liftlab failed" not in self.text(), "a job raised; see the server's log"
        assert not self.faults
        return self

    def text(self):
        return self.page.locator("body").inner_text()

    def go(self, lab):
        """Turn to a lab by its link at the top."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=lab).click()
        self.page.wait_for_url(f"**/{lab.lower()}*")
        return self.settle()

    def state(self):
        """The values that the address bar holds."""
        link = self.page.evaluate("new URLSearchParams(location.search).get('s')")
        return saved.from_link(link).values if link else {}

    def share(self):
        """The link that the Share menu gives."""
        link = self.click("Share").page.get_by_label("Link to this page").input_value()
        self.press("Escape")
        return link

    def tile(self, label):
        return self.page.locator(f'.ll-tile[data-label="{label}"] b').first.inner_text()

    def cells(self, key):
        """The text of a table, row by row."""
        return [row.locator("td").all_inner_texts() for row in self.view(key).locator("tbody tr").all()]

    def errors(self):
        return self.page.locator(".ll-error, .ll-failed").all_inner_texts()

    def labelled_as_earlier(self):
        """Whether the page says that its results are for earlier input."""
        labels = "rows => rows.map((row) => getComputedStyle(row, '::after').content)"
        on_tiles = self.page.locator(".ll-tiles").evaluate_all(labels)
        return any(
            "earlier input" in text for text in [*on_tiles, *self.page.locator(".ll-outdated").all_inner_texts()]
        )

    def click(self, label):
        """Click the button, segment, toggle, link or expander with exactly this text or label."""
        named = self.page.get_by_text(label, exact=True).or_(self.page.get_by_label(label, exact=True))
        named.and_(self.page.locator(":visible:not(input, .ll-note *, .ll-tile *)")).first.click()
        return self.settle()

    def select(self, label, option):
        box = self.page.get_by_test_id("stSelectbox").filter(has=self.page.get_by_text(label, exact=True))
        box.locator("input").fill(option)
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def fill(self, label, text):
        """Replace the text of an editor, or of a text or number input."""
        box = self.page.get_by_label(label, exact=True).and_(self.page.locator("input, textarea"))
        box.fill(str(text))
        box.blur()
        return self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def uploader(self, label):
        return self.page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input[type=file]")

    def upload(self, label, name, content):
        data = content.encode() if isinstance(content, str) else content
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.uploader(label).set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
        return self.settle()

    def view(self, key):
        return self.page.locator(f'.ll-view[data-key="{key}"]')

    def inspect(self, key):
        """What a graph, heat map or chart shows now: see `inspect` in its script."""
        return self.view(key).evaluate("root => root.view.inspect()")

    def click_at(self, key, point):
        self.view(key).click(position={"x": point[0], "y": point[1]})
        return self.settle()

    def click_node(self, key, name):
        shown = self.inspect(key)
        return self.click_at(key, shown["points"][shown["names"].index(name)])

    def click_edge(self, key, *names):
        shown = self.inspect(key)
        ends = [{shown["names"][end] for end in edge} for edge in shown["edges"]]
        return self.click_at(key, shown["middles"][ends.index(set(names))])

    def click_cell(self, key, row, column):
        shown = self.inspect(key)
        return self.click_at(key, (shown["x"] + (column + 0.5) * shown["w"], shown["y"] + (row + 0.5) * shown["h"]))

    def drag(self, key, start, end):
        self.view(key).scroll_into_view_if_needed()
        box, mouse = self.view(key).bounding_box(), self.page.mouse
        mouse.move(box["x"] + start[0], box["y"] + start[1])
        mouse.down()
        mouse.move(box["x"] + end[0], box["y"] + end[1], steps=8)
        mouse.up()
        return self.settle()

    def download(self, button):
        """The bytes that a button, given by its text or as a locator, downloads."""
        with self.page.expect_download() as waiting:
            (self.page.get_by_text(button, exact=True).first if isinstance(button, str) else button).click()
        return Path(waiting.value.path()).read_bytes()

    def export(self, key, kind):
        self.view(key).get_by_label("Export").click()
        return self.download(self.view(key).get_by_role("button", name=kind))

    def screenshot(self, path):
        self.page.screenshot(path=path)
        return self
