"""Long work, as a visitor meets it."""

import psutil
import pytest

from tests.browser.driver import serving
from tests.processes import eventually, family, is_gone

LONG = {"graph.name": "path", "graph.parameters": {"n": 3000}}


@pytest.fixture(scope="module")
def server(browser):
    """A server of its own, so that the largest worker is this module's."""
    with serving() as process:
        yield process


def start_long_job(visitor, server):
    """Gives its worker: the one that comes to hold 3,000² pairs."""
    visitor.open("refinement", LONG).page.get_by_role("radio", name="2-WL").click()
    visitor.page.locator(".ll-progress").get_by_text("classes").wait_for(timeout=180_000)
    return max(family(server)[1:], key=resident)


def resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def test_cancel_frees_the_worker_and_goes_back_to_what_was_there(visitor, server):
    worker = start_long_job(visitor, server)
    assert visitor.labelled_as_earlier()
    assert "Cancelled, and back to what was there. So far: " in visitor.click("Cancel").text()
    assert (visitor.state(), visitor.tile("Classes of nodes"), visitor.errors()) == (LONG, "1,500", [])
    assert not visitor.labelled_as_earlier()
    eventually(lambda: is_gone(worker), 10)
    visitor.page.get_by_text("Run again").click()
    visitor.page.locator(".ll-progress").wait_for()
    assert visitor.state() == LONG | {"refinement.k": 2}


def test_cancel_with_nothing_to_go_back_to_offers_to_run_again(visitor):
    visitor.page.goto(visitor.link("refinement", LONG | {"refinement.k": 2}))
    visitor.page.locator(".ll-progress").get_by_text("classes").wait_for(timeout=180_000)
    assert visitor.click("Cancel").errors()[0].startswith("Cancelled. So far: ")
    assert "Run again" in visitor.text()


def test_others_go_on_and_a_newer_edit_replaces_the_job(visitor, new_visitor, server):
    worker = start_long_job(visitor, server)
    other = new_visitor().open("refinement").click("2-WL")
    assert (other.tile("Classes of nodes"), other.state()) == ("6", {"refinement.k": 2})
    assert not is_gone(worker)
    assert visitor.click("1-WL").tile("Classes of nodes") == "1,500"
    eventually(lambda: is_gone(worker), 10)


def test_a_dead_worker_gives_a_message_and_leaving_ends_the_job(visitor, server):
    start_long_job(visitor, server).kill()
    assert "died" in visitor.settle().errors()[0]
    assert visitor.state() == LONG | {"refinement.k": 2}
    visitor.page.get_by_text("Run again").click()
    visitor.page.locator(".ll-progress").get_by_text("classes").wait_for(timeout=180_000)
    worker = max(family(server)[1:], key=resident)
    visitor.context.close()
    eventually(lambda: is_gone(worker), 10)


def test_a_job_past_a_limit_is_refused_with_what_would_fit(visitor):
    visitor.open("refinement", LONG | {"refinement.k": 5})
    assert "the limit tuples allows 10,000,000" in visitor.errors()[0]
