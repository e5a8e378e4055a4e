"""How long a user waits: for the first page, for a step, for an edit, and for each job through each interface."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import networkx as nx

from liftlab import core
from liftlab.core.integration.generate import random_problem
from liftlab.explorer.catalogue import LABS
from tests.benchmarks import stopwatch
from tests.benchmarks.harness import measure
from tests.benchmarks.report import duration, figure, header, row
from tests.browser.driver import Visitor, browsing, serving
from tests.processes import eventually, liftlab

REPEATS = 7
UPLOADS = {"graph": ("Upload a graph", "Graph file"), "problem": ("Upload a file", "Problem file")}


def report(seed):
    with tempfile.TemporaryDirectory() as folder:
        jobs = list(_jobs(Path(folder), seed))
        in_python = [measure(partial(_call, *job[1:4]), 120).seconds for job in jobs]  # forks, so before the browser
        with browsing() as browser:
            header("action", "wait", "compared with")
            _first_pages(browser, folder)
            with serving() as server:
                for lab in LABS.values():
                    lab.module("work").warm_up()
                visitor = Visitor(browser, server.address)
                _steps(browser, visitor)
                _edits(visitor)
                _views(visitor)
                header("job", "Python", "command", "browser")
                for job, python in zip(jobs, in_python, strict=True):
                    row(
                        job[0],
                        duration(python),
                        duration(_command(*job[1:4])),
                        duration(_upload(visitor, job[2], *job[4:])),
                    )


def _first_pages(browser, folder):
    row("`liftlab --help`", duration(min(_wall(liftlab, "--help") for _ in range(3))), "")
    for lab in ("", *LABS):
        visitor = Visitor(browser, "")
        started = time.perf_counter()
        with serving(env=os.environ | {"NUMBA_CACHE_DIR": f"{folder}/empty-{lab}"}) as server:
            eventually(partial(_listens, int(server.address.rpartition(":")[2])))
            visitor.visit(f"{server.address}/{lab}")
            waited = time.perf_counter() - started - visitor.page.evaluate("performance.now() - quietSince") / 1000
        visitor.context.close()
        row(f"from the command to the {lab or 'home'} page, with nothing compiled", duration(waited), "")


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _pyvis():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {"server.port": port, "server.address": "127.0.0.1", "server.headless": True}
    settings |= {"browser.gatherUsageStats": False, "runner.postScriptGC": False, "logger.level": "warning"}
    command = [sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("pyvis_app.py")]
    flags = [f"--{name}={value}" for name, value in settings.items()]
    with subprocess.Popen([*command, *flags], stdout=subprocess.DEVNULL) as process:
        try:
            eventually(partial(_listens, port))
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def _step(visitor):
    def once(key):
        waited = stopwatch.seconds(visitor.page, partial(visitor.page.keyboard.press, key), "step")
        visitor.settle()
        return waited

    return median(once(("ArrowRight", "ArrowLeft")[turn % 2]) for turn in range(2 * REPEATS))


def _steps(browser, visitor):
    with _pyvis() as address:
        peer = Visitor(browser, address)
        for rows, columns in ((3, 4), (20, 25), (40, 50)):
            grid = {"graph.name": "grid", "graph.parameters": {"rows": rows, "columns": columns}}
            ours = _step(visitor.open("refinement", grid))
            peer.page.goto(f"{address}/?rows={rows}&columns={columns}")
            peer.page.frame_locator("iframe").locator("canvas").wait_for()
            peer.page.wait_for_timeout(1500)
            press = peer.page.get_by_role("button", name="Forward").click
            theirs = median(stopwatch.seconds(peer.page, press, "peer") for _ in range(REPEATS))
            ratio = f"a new pyvis page: {duration(theirs)}, {figure(theirs / ours)}×"
            row(f"a round, on {rows * columns:,} nodes", duration(ours), ratio)
        peer.context.close()
    messages = {"lifting.view": "messages", "lifting.iteration": 0}
    row("an iteration of belief propagation", duration(_step(visitor.open("lifting", messages))), "")
    compensation = {"integration.iteration": 0}
    row("an iteration of ReCoIn", duration(_step(visitor.open("integration", compensation))), "")


def _edits(visitor):
    page = visitor.page

    def timed(name, actions):
        row(name, duration(median(stopwatch.seconds(page, action) for action in actions)), "")

    def slide(label):
        page.get_by_role("slider", name=label).first.focus()
        return [partial(page.keyboard.press, "ArrowRight")] * REPEATS

    shown = visitor.open("refinement").click("Unique colour").inspect("refinement")
    points = [{"x": x, "y": y} for x, y in shown["points"][:REPEATS]]
    timed("individualise a node", [partial(visitor.view("refinement").click, position=point) for point in points])
    for level in (0, 1):
        visitor.open("lifting", {"lifting.model": "smokers", "lifting.level": level})
        timed(f"move a weight of Smokers, at level {level}", slide("Smokes"))
    editor = visitor.open("integration").view("problem").locator("textarea")
    texts = [editor.input_value().replace("- a) < 4", f"- a) < 4.{digit}") for digit in range(1, REPEATS + 1)]
    timed("edit the five rooms' formula", [partial(editor.fill, text) for text in texts])
    timed("move ReCoIn's K", slide("Thresholds for each copy"))


def _views(visitor):
    for lab in LABS:
        buttons = visitor.open(lab).view("chapters").locator("nav").first.get_by_role("button")
        waits = {button.inner_text(): stopwatch.seconds(visitor.page, button.click) for button in buttons.all()[1:]}
        slowest = max(waits, key=waits.get)
        beside = f"the slowest, {slowest}: {duration(waits[slowest])}"
        row(f"another chapter of the {lab} lab", duration(median(waits.values())), beside)


def _jobs(folder, seed):
    """Each is a name, a command, its file and options, and then the lab, upload and settings that show the same."""

    def cubic(n):
        nx.write_edgelist(nx.random_regular_graph(3, n, seed), path := folder / f"cubic-{n}.edges", data=False)
        return path

    def sparse(n):
        nx.write_edgelist(nx.gnm_random_graph(n, 3 * n, seed), path := folder / f"sparse-{n}.edges", data=False)
        return path

    def grid(n):
        graph = nx.convert_node_labels_to_integers(nx.grid_2d_graph(n, n + 1 + seed % 7))
        nx.write_edgelist(graph, path := folder / f"grid-{n}.edges", data=False)
        return path

    def problem(shape, n):
        (path := folder / f"{shape}-{n}.wmi").write_text(random_problem(shape, n, seed))
        return path

    refinement, lifting, integration = ("refinement", "graph"), ("lifting", "graph"), ("integration", "problem")
    ising = {"lifting.model": "ising", "lifting.coupling": 1.0}
    for n in (30, 100_000):
        yield f"1-WL, {n:,} nodes", "refine", sparse(n), {}, *refinement, {}
    for n in (30, 500):
        yield f"2-WL, {n} nodes", "refine", cubic(n), {"k": 2}, *refinement, {"refinement.k": 2}
    for n in (16, 100):
        yield f"3-WL, {n} nodes", "refine", cubic(n), {"k": 3}, *refinement, {"refinement.k": 3}
    for n in (4, 200):
        yield f"level 0, grid of side {n}", "lift", grid(n), {}, *lifting, ising
        yield f"BP, grid of side {n}", "marginals", grid(n), {}, *lifting, ising | {"lifting.view": "messages"}
    for n in (12, 100):
        yield f"level 1, {n} nodes", "lift", cubic(n), {"level": 1}, *lifting, ising | {"lifting.level": 1}
    for n in (6, 90):
        yield (
            f"exact WMI, tree of {n}",
            "wmi",
            problem("snowflake", n),
            {},
            *integration,
            {"integration.view": "problem"},
        )
    for n in (6, 30):
        settings = {"integration.k": 8}
        yield f"ReCoIn, cycle of {n}", "wmi", problem("cycle", n), {"method": "recoin"}, *integration, settings


def _call(name, path, options):
    getattr(core, name)(path, **options).to_dict()


def _wall(function, *arguments):
    started = time.perf_counter()
    function(*arguments).check_returncode()
    return time.perf_counter() - started


def _command(name, path, options):
    flags = [f"-{key}{value}" if len(key) == 1 else f"--{key}={value}" for key, value in options.items()]
    return min(_wall(liftlab, name, path, "--json", *flags) for _ in range(2))


def _upload(visitor, path, lab, kind, settings):
    menu, label = UPLOADS[kind]
    box = visitor.open(lab, settings).click(menu).uploader(label)
    waited = stopwatch.seconds(visitor.page, partial(box.set_input_files, path))
    assert not visitor.settle().errors()
    return waited
