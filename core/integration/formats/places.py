"""What the readers share: a check of size, and a file and place for their refusals."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.limits import FORMULA_SIZE


def check_subterms(source: Source, token: re.Pattern[str], per_subterm: int) -> None:
    """Refuse a text with too many tokens before it is parsed, which takes far longer than counting them."""
    most = (FORMULA_SIZE.value + 1) * per_subterm
    if len(source.text) >= most:
        count = sum(1 for _ in islice(token.finditer(source.text), most))
        FORMULA_SIZE.check(count // per_subterm, "The start of the problem alone")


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
