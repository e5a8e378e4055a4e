"""Moved to `liftlab.core.base.tables.rows`."""

from liftlab.core.base.tables.rows import words as words
