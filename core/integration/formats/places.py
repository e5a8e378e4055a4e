"""Give a reader's refusals their file and place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from liftlab.core.errors import InputError
from liftlab.core.files import Source


@contextmanager
def located(source: Source, offset: Callable[[], int] | None = None) -> Iterator[None]:
    """Name the file in a refusal from the block. `offset` says where in the text the reader then stood."""
    try:
        yield
    except InputError as error:
        if offset is None:
            raise source.error(error.cause, error.line, error.column) from None
        at = offset()
        line, column = source.text.count("\n", 0, at) + 1, at - source.text.rfind("\n", 0, at)
        raise source.error(error.cause, line, column) from None
