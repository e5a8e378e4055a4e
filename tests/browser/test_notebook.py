"""A notebook's output and a saved picture, in a browser that is offline."""

import networkx as nx
import pytest

from liftlab.core import refine
from liftlab.explorer import show
from tests.browser.driver import Visitor

NAMES = ["</script>", "<img src=x onerror=alert(1)>", '"&amp;', "$title", "</template>"]


@pytest.fixture
def reader(browser):
    reader = Visitor(browser, "")
    reader.context.set_offline(True)
    yield reader
    reader.context.close()
    assert not reader.faults


def shown(frame):
    return frame.locator(".ll-graph[data-ready]").first.evaluate("root => root.view.inspect()")


def test_two_cells_play_apart_and_fit_their_frames(reader):
    cells = (show(refine(nx.path_graph(nodes)))._repr_mimebundle_()["text/html"] for nodes in (NAMES, 7))
    reader.page.set_content("".join(cells))
    first, second = (reader.page.frame_locator("iframe").nth(at) for at in (0, 1))
    assert shown(first)["names"] == NAMES
    first.get_by_label("First", exact=True).click()
    assert [len(set(shown(frame)["classes"])) for frame in (first, second)] == [1, 4]
    reader.page.wait_for_function("frames[0].document.documentElement.scrollHeight <= frames[0].innerHeight")


def test_a_saved_picture_opens_as_a_file(reader, tmp_path):
    show(refine(nx.path_graph(5))).save(tmp_path / "rounds.html")
    reader.page.goto((tmp_path / "rounds.html").as_uri())
    assert len(set(shown(reader.page)["classes"])) == 3
