"""Take the pictures of the manual and of the home page from the running app."""

import io
from pathlib import Path

from PIL import Image, ImageChops

from tests.browser.driver import Visitor, browsing, serving

ROOT = Path(__file__).parents[2]
RING = {"integration.example": "ring", "integration.iteration": 99}
MANUAL = {
    "refinement": {"graph.name": "mckay", "refinement.view": "tuples", "refinement.k": 2, "refinement.round": 99},
    "lifting": {"graph.name": "frucht"},
    "integration": RING | {"integration.view": "compensate"},
}
HOME = {
    "refinement": (".ll-graph", {"graph.name": "grid", "refinement.round": 99}),
    "lifting": (".ll-graph", {"graph.name": "mckay", "lifting.view": "messages"}),
    "integration": (".ll-chart", RING | {"integration.view": "compensate"}),
}
BARE = ".ll-tools, .ll-edit { display: none !important } .ll-graph { outline: none !important }"


def trimmed(png):
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return image.crop(ImageChops.difference(image, Image.new("RGB", image.size, image.getpixel((0, 0)))).getbbox())


def main():
    with serving() as server, browsing() as browser:
        for theme in ("dark", "light"):  # the manual comes last, when the server has warmed up
            visitor = Visitor(browser, server.address, theme=theme, scale=1.5)
            for lab, (view, values) in HOME.items():
                if theme == "light":
                    visitor.open(lab, MANUAL[lab]).screenshot(ROOT / f"docs/images/{lab}.png")
                picture = visitor.open(lab, values).page.locator(view).first.screenshot(style=BARE)
                trimmed(picture).save(ROOT / f"assets/web/pictures/{lab}-{theme}.png", optimize=True)


if __name__ == "__main__":
    main()
