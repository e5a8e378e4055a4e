"""The refusals that users are meant to read. Any other exception is a fault in liftlab."""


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


class LimitError(LiftlabError):
    """A job past one of the limits in `liftlab.core.limits`."""
