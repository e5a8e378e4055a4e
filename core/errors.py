"""The refusals that users are meant to read. Any other exception is a fault in liftlab."""

from dataclasses import dataclass


class LiftlabError(ValueError):
    """A refusal whose text names the cause, in plain words."""


class InputError(LiftlabError):
    """Input that cannot be used, with its place where there is one. Lines and columns count from 1."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause, file, line, column)
        self.cause, self.file, self.line, self.column = cause, file, line, column

    def __str__(self) -> str:
        place = [self.file, self.line and f"line {self.line}", self.column and f"column {self.column}"]
        where = ", ".join(part for part in place if part)
        return f"{where}: {self.cause}" if where else self.cause


@dataclass(frozen=True)
class Question:
    """What a person needs to see to say how a table is meant. The answer goes into the fields of its `Source`."""

    ask: str
    rows: tuple[tuple[str, ...], ...]
    """The first rows, all of one length."""
    roles: tuple[str, ...]
    """What the columns are wanted for, such as "From", "To" and "Weight". Those after the second may stay empty."""
    header: bool
    columns: tuple[int, ...]
    """With `header`, the likeliest answer: a column from 0 for each role that is filled."""
    formats: tuple[tuple[str, str], ...] = ()
    """If the format is what is in doubt, the name and the title of each that fits."""


class AmbiguityError(InputError):
    """A file that can be read in more than one way. The message names the option that settles it."""

    def __init__(self, cause: str, file: str | None, line: int | None, question: Question) -> None:
        super().__init__(cause, file, line)
        self.args, self.question = (cause, file, line, question), question


class LimitError(LiftlabError):
    """A job past one of the limits in `liftlab.core.limits`."""
