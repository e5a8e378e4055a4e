import os

import pytest

from tests.browser.driver import NO_CHROMIUM, Visitor, browsing, find_chromium, serving


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
    with browsing() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with serving() as process:
        yield process


@pytest.fixture
def new_visitor(browser, server):
    """Makes visitors, each in a fresh browser context."""
    made = []

    def make(address=None, **options):
        made.append(Visitor(browser, address or server.address, **options))
        return made[-1]

    yield make
    for visitor in made:
        visitor.context.close()


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
