"""The batch's table, which is also its record of what is done: a row is written as soon as its task ends."""

import csv
import io
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from liftlab.core.base.cells import unguarded
from liftlab.core.errors import InputError, LiftlabError
from liftlab.core.files import Source, read_source
from liftlab.core.progress import report
from liftlab.explorer.batch.kinds import KINDS
from liftlab.explorer.batch.runners import Submit, outcomes
from liftlab.explorer.batch.tasks import Task
from liftlab.explorer.jobs.worker import Outcome
from liftlab.explorer.tables import csv_text

Row = Sequence[object]


@dataclass(frozen=True)
class Summary:
    table: str
    tasks: int
    resumed: int
    """How many were in the table already."""

    def to_dict(self) -> dict[str, object]:
        return asdict(self)


def fill(path: Path, tasks: Sequence[Task], runner: Callable[[], AbstractContextManager[Submit]]) -> Summary:
    """Run the tasks that the table does not answer yet. Those that fail get a row with the cause, and are refused."""
    if not tasks:
        raise InputError("there is nothing to do in these files")
    columns = KINDS[tasks[0].kind].columns
    options = [f"set {name}" if name in columns else name for name in tasks[0].options]
    header = ["input", *options, *columns, "seconds", "error", "task"]
    by_key = {task.key: task for task in tasks}
    rows = _answered(path, header, by_key)
    resumed, failures = len(rows), []

    def rewrite() -> None:
        _replace_text(path, csv_text([header, *(rows[key] for key in by_key if key in rows)]))

    try:
        rewrite()
        with runner() as submit, path.open("a", encoding="utf-8", newline="") as table:
            for task, outcome in outcomes(submit, [task for key, task in by_key.items() if key not in rows]):
                row = rows[task.key] = _row(task, outcome)
                print(csv_text([row]), end="", file=table, flush=True)
                if outcome.error:
                    failures.append(f"{task.case.label}: {outcome.error}")
                report("Running", f"{len(rows):,} of {len(tasks):,} tasks", len(rows) / len(tasks))
        rewrite()
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", str(path)) from None
    if failures:
        raise LiftlabError(
            f"{len(failures):,} of {len(tasks):,} tasks failed, and {path} gives the causes. One is {failures[0]}"
        )
    return Summary(str(path), len(tasks), resumed)


def _replace_text(path: Path, text: str) -> None:
    """All or nothing. A link stays a link, and the file keeps its permissions."""
    target = path.resolve()
    with TemporaryDirectory(dir=target.parent, prefix=".liftlab-") as folder:
        draft = Path(folder, "table")
        draft.write_text(text, "utf-8", newline="")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _answered(path: Path, header: Row, tasks: dict[str, Task]) -> dict[str, Row]:
    """The rows without an error. A file that holds anything else is never overwritten."""
    if path.exists() and not path.is_file():
        raise InputError("the table must be an ordinary file, since a batch reads it back to resume", str(path))
    if not path.exists() or not (text := read_source(path).text):
        return {}
    csv.field_size_limit(2**31 - 1)
    rows = [list(map(unguarded, row)) for row in csv.reader(io.StringIO(text)) if row]
    if not text.endswith("\n") and len(rows) > 1 and rows[-1][-1] not in tasks:
        rows.pop()  # the run was interrupted in the middle of this row
    if rows[:1] != [header] or any(len(row) != len(header) or row[-1] not in tasks for row in rows[1:]):
        raise InputError(
            "this is not the table of this batch, or its inputs have changed; give another --out", str(path)
        )
    return {row[-1]: row for row in rows[1:] if not row[-2]}


def _row(task: Task, outcome: Outcome) -> Row:
    answers = outcome.value if isinstance(outcome.value, list) else [None] * (len(KINDS[task.kind].columns) + 1)
    return [task.case.label, *map(_cell, [*task.options.values(), *answers]), str(outcome.error or ""), task.key]


def _cell(value: object) -> object:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return value.name if isinstance(value, Source) else value
