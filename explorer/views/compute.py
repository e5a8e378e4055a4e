"""How a page asks for a result: `compute` waits for a worker, showing progress and Cancel when that takes a while."""

import hashlib
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import ParamSpec, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from liftlab.core.errors import LiftlabError
from liftlab.explorer.jobs.cache import CACHE
from liftlab.explorer.jobs.pool import Job
from liftlab.explorer.jobs.upkeep import POOL
from liftlab.explorer.jobs.worker import InterruptedJobError, Outcome
from liftlab.explorer.views.text import note, progress_bar

P = ParamSpec("P")
T = TypeVar("T")

QUIET_SECONDS = 0.5


@dataclass
class _Visitor:
    """A visitor's jobs, by digest, each with its function. Finished ones stay while the page still asks for them."""

    jobs: dict[str, tuple[object, Job]] = field(default_factory=dict)
    wanted: set[str] = field(default_factory=set)
    overlay: DeltaGenerator | None = None
    buttons: int = 0

    def drop(self, unwanted: Callable[[str, object, Job], bool] = lambda *_: True) -> None:
        for key, (function, job) in list(self.jobs.items()):
            if unwanted(key, function, job):
                job.cancel()
                self.jobs.pop(key, None)

    def button_key(self) -> str:
        self.buttons += 1
        return f"job-button-{self.buttons}"


@st.cache_resource(scope="session", on_release=_Visitor.drop, show_spinner=False)
def _visitor() -> _Visitor:
    return _Visitor()


@contextmanager
def page_run() -> Iterator[None]:
    """Wrap one run of a page. Jobs that a completed run no longer asked for are cancelled."""
    visitor = _visitor()
    visitor.wanted, visitor.buttons, visitor.overlay = set(), 0, st.empty()
    yield
    visitor.drop(lambda key, *_: key not in visitor.wanted)


def compute(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Return `function(*args, **kwargs)`, from the cache or a worker process, or raise its `LiftlabError`.

    The function is a top-level one in a module that does not import Streamlit. The arguments are pickled at every
    run, so pass the user's input and options rather than large results. Results are shared: never change them.
    """
    if not st.runtime.exists():
        return function(*args, **kwargs)
    call = pickle.dumps(partial(function, *args, **kwargs))
    key = hashlib.sha256(call).hexdigest()
    visitor = _visitor()
    visitor.wanted.add(key)
    outcome = CACHE.get(key)
    if not isinstance(outcome, Outcome):
        if key not in visitor.jobs:
            visitor.drop(lambda old, of, job: of is function and old not in visitor.wanted and not job.done.is_set())
            visitor.jobs[key] = function, POOL.start(call)
        job = visitor.jobs[key][1]
        _wait(job, visitor)
        outcome = job.outcome
        if not isinstance(outcome.error, InterruptedJobError):
            CACHE.put(key, outcome, job.size)
    if outcome.error:
        raise type(outcome.error)(*outcome.error.args)  # a copy: a raised error holds on to this visitor's frames
    return cast(T, outcome.value)


def _wait(job: Job, visitor: _Visitor) -> None:
    bar = None
    while not job.done.wait(0.1 if bar else 0.03):
        st.session_state.get("document")  # Streamlit ends a run that a newer one replaced only at calls like this
        elapsed = time.monotonic() - job.started
        if elapsed > QUIET_SECONDS and visitor.overlay:
            if not bar:
                key = visitor.button_key()
                box = visitor.overlay.container(key=f"overlay-{key}", horizontal=True, vertical_alignment="center")
                bar = box.empty()
                box.button("Cancel", key=f"cancel-{id(job)}", on_click=job.cancel)
            with bar:
                progress_bar(job.progress, elapsed)
    if bar and visitor.overlay:
        visitor.overlay.empty()


@contextmanager
def refusals() -> Iterator[None]:
    """Show a refusal from the block in its place, and let the rest of the page go on."""
    try:
        yield
    except LiftlabError as error:
        note(str(error), "error")
        if isinstance(error, InterruptedJobError):
            visitor = _visitor()
            again = partial(visitor.drop, lambda _key, _function, job: job.done.is_set())
            st.button("Run again", key=visitor.button_key(), on_click=again, icon=":material/replay:")
