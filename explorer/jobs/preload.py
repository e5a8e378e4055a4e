"""Imported once by the process that forks the app's workers, so that no job waits for these imports."""

from liftlab.explorer.catalogue import LABS

for lab in LABS.values():
    lab.module("work")
