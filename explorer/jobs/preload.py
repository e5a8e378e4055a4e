"""Imported once by the process that forks the app's workers, so that no job waits for these imports."""

from contextlib import suppress

from liftlab.explorer.labs import LABS

for lab in LABS.values():
    with suppress(ImportError):
        lab.module("work")
