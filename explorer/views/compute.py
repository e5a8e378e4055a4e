"""How a page asks for a result: `compute` waits for a worker, showing progress and Cancel when that takes a while.

Whatever is on the screen for earlier input is dimmed and labelled: by itself during a wait, and else by `outdated`.
"""

import hashlib
import pickle
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from html import escape
from typing import ParamSpec, TypeVar, cast
from weakref import WeakSet

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from liftlab.core.errors import LiftlabError
from liftlab.explorer.jobs.cache import CACHE
from liftlab.explorer.jobs.pool import Job
from liftlab.explorer.jobs.upkeep import POOL
from liftlab.explorer.jobs.worker import InterruptedJobError, Outcome
from liftlab.explorer.state import document
from liftlab.explorer.state.document import Values
from liftlab.explorer.views.text import note, progress_bar

P = ParamSpec("P")
T = TypeVar("T")

QUIET_SECONDS = 0.5


@dataclass(frozen=True)
class _Notice:
    """What Cancel did. It is shown for as long as the document has these values."""

    text: str
    values: Values
    cancelled: Values
    """The values whose job was cancelled."""


@dataclass
class _Visitor:
    """A visitor's jobs, by digest, each with its function. Finished ones stay while the page still asks for them."""

    jobs: dict[str, tuple[object, Job]] = field(default_factory=dict)
    wanted: set[str] = field(default_factory=set)
    overlay: DeltaGenerator | None = None
    label: DeltaGenerator | None = None
    outdated: bool = False
    buttons: int = 0
    page: str = ""
    answered: Values | None = None
    """The values for which this page last ran to its end."""
    notice: _Notice | None = None
    stopped: WeakSet[Job] = field(default_factory=WeakSet)
    """The jobs whose result so far stands in for the final one."""

    def drop(self, unwanted: Callable[[str, object, Job], bool] = lambda *_: True) -> None:
        for key, (function, job) in list(self.jobs.items()):
            if unwanted(key, function, job):
                job.cancel()
                self.jobs.pop(key, None)

    def button_key(self) -> str:
        self.buttons += 1
        return f"job-button-{self.buttons}"

    def box(self) -> DeltaGenerator:
        assert self.overlay
        return self.overlay.container(key=f"overlay-{self.button_key()}", horizontal=True, vertical_alignment="center")

    def cancel(self, job: Job) -> None:
        """Keep the job's result so far if it has one, and else go back to the input that was last answered."""
        job.cancel()
        current = document.current()
        cancelled = dict(current.values)
        if job.progress.so_far is not None:
            self.stopped.add(job)
            self.notice = _Notice("Stopped early. This is the result so far.", cancelled, cancelled)
        elif self.answered not in (None, cancelled):
            current.values = dict(self.answered or {})
            found = f" So far: {job.progress.partial}" if job.progress.partial else ""
            self.notice = _Notice(f"Cancelled, and back to what was there.{found}", dict(current.values), cancelled)

    def dismiss(self) -> None:
        self.notice = None

    def run_again(self) -> None:
        if self.notice:
            document.current().values = dict(self.notice.cancelled)
        self.dismiss()
        self.drop(lambda _key, _function, job: job.done.is_set())


@st.cache_resource(scope="session", on_release=_Visitor.drop, show_spinner=False)
def _visitor() -> _Visitor:
    return _Visitor()


@contextmanager
def page_run(page: str) -> Iterator[None]:
    """Wrap one run of a page. Jobs that a completed run no longer asked for are cancelled."""
    visitor = _visitor()
    if page != visitor.page:
        visitor.page, visitor.answered, visitor.notice = page, None, None
    if visitor.notice and visitor.notice.values != document.current().values:
        visitor.dismiss()
    visitor.wanted, visitor.buttons, visitor.outdated = set(), 0, False
    visitor.overlay, visitor.label = st.empty(), st.empty()
    yield
    visitor.answered = dict(document.current().values)
    visitor.drop(lambda key, *_: key not in visitor.wanted)
    if visitor.notice:
        with visitor.box():
            note(visitor.notice.text)
            st.button("Run again", on_click=visitor.run_again)
            st.button("", "dismiss", "Dismiss", visitor.dismiss, icon=":material/close:", type="tertiary")


def outdated(reason: str) -> None:
    """Dim every result on the page, and say why, as in "The text has an error". Editors and errors stay bright.

    Call it anywhere in a run, also from the sidebar, when the results are for other input than the user sees.
    """
    visitor = _visitor()
    visitor.outdated = True
    if visitor.label:
        text = f"{escape(reason.removesuffix('.'))}. The dimmed results are for earlier input."
        visitor.label.html(f'<div class="ll-outdated" role="status">{text}</div>')


def is_outdated() -> bool:
    return _visitor().outdated


def compute(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Return `function(*args, **kwargs)`, from the cache or a worker process, or raise its `LiftlabError`.

    The function is a top-level one in a module that does not import Streamlit. The arguments are pickled at every
    run, so pass the user's input and options rather than large results. Results are shared: never change them.
    A job that is stopped after it has reported a result `so_far` returns that.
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
        elif job in visitor.stopped:
            return cast(T, job.progress.so_far)
    if outcome.error:
        raise type(outcome.error)(*outcome.error.args)  # a copy: a raised error holds on to this visitor's frames
    return cast(T, outcome.value)


def deferred(function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Callable[[], T]:
    """What a download calls to have its content made by a worker, within a job's limits, after the page's run."""

    def make() -> T:
        job = POOL.start(pickle.dumps(partial(function, *args, **kwargs)))
        job.done.wait()
        if job.outcome.error:
            raise job.outcome.error
        return cast(T, job.outcome.value)

    return make


def _wait(job: Job, visitor: _Visitor) -> None:
    bar = None
    while not job.done.wait(0.1 if bar else 0.03):
        st.session_state.get("document")  # Streamlit ends a run that a newer one replaced only at calls like this
        elapsed = time.monotonic() - job.started
        if elapsed > QUIET_SECONDS and visitor.overlay:
            if not bar:
                box = visitor.box()
                bar = box.empty()
                box.button("Cancel", key=f"cancel-{id(job)}", on_click=visitor.cancel, args=(job,))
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
            st.button("Run again", key=visitor.button_key(), on_click=visitor.run_again, icon=":material/replay:")
