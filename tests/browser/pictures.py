"""Take the pictures of the manual and of the home page from the running app."""

import io
import time
from pathlib import Path

from PIL import Image, ImageChops

from tests.browser.driver import Visitor, browsing, serving

ROOT = Path(__file__).parents[2]
MANUAL = {"refinement": {"refinement.round": 2}, "lifting": {}, "integration": {}}
HOME = {
    "refinement": (".ll-graph", {"graph.name": "grid", "refinement.round": 99}),
    "lifting": (".ll-graph", {}),
    "integration": (".ll-integration-agreement", {}),
}
BARE = ".ll-tools, .ll-edit { display: none !important } .ll-graph { outline: none !important }"


def trimmed(png):
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return image.crop(ImageChops.difference(image, Image.new("RGB", image.size, image.getpixel((0, 0)))).getbbox())


def film(visitor, seconds):
    """What the page shows for a while, as frames with their lengths in milliseconds."""
    end = time.monotonic() + seconds
    while (started := time.monotonic()) < end:
        frame = Image.open(io.BytesIO(visitor.page.screenshot())).convert("RGB")
        yield frame, round(1000 * (time.monotonic() - started))


def tour(visitor):
    """A graph is refined, a model folds, and a clause is typed."""
    visitor.open("refinement").page.keyboard.press("Space")
    yield from film(visitor, 6)
    visitor.open("lifting").click("First").page.keyboard.press("Space")
    yield from film(visitor, 4.5)
    visitor.open("integration").view("problem").locator("textarea").focus()
    visitor.page.keyboard.press("Control+End")
    for word in ("abs(a", " - c)", " < 2"):
        visitor.page.keyboard.type(word)
        yield from film(visitor, 0.1)
    yield from film(visitor, 4)


def main():
    with serving() as server, browsing() as browser:
        for theme in ("dark", "light"):  # the manual comes last, when the server has warmed up
            visitor = Visitor(browser, server.address, theme=theme, scale=1.5)
            for lab, (view, values) in HOME.items():
                visitor.open(lab, values).page.wait_for_timeout(2000)  # until its motion has ended
                picture = visitor.page.locator(view).first.screenshot(style=BARE)
                trimmed(picture).save(ROOT / f"assets/web/pictures/{lab}-{theme}.png", optimize=True)
        for lab, values in MANUAL.items():
            visitor.open(lab, values).page.wait_for_timeout(2000)
            visitor.screenshot(ROOT / f"docs/images/{lab}.png")
        (first, *others), lengths = zip(*tour(Visitor(browser, server.address, size=(1280, 720))), strict=True)
        first.save(ROOT / "docs/images/tour.webp", save_all=True, append_images=others, duration=lengths, quality=70)


if __name__ == "__main__":
    main()
