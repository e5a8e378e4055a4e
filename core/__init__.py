"""The mathematics of liftlab, and its six entry points for scripts.

Each entry point is imported on first use, so a program pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from liftlab.core.errors import InputError, LiftlabError, LimitError

__all__ = ["InputError", "LiftlabError", "LimitError", "compare", "lift", "marginals", "orbits", "refine", "wmi"]

if TYPE_CHECKING:
    from liftlab.core.integration.api import wmi
    from liftlab.core.lifting.api import lift, marginals
    from liftlab.core.symmetry.api import compare, orbits, refine
else:
    _PACKAGES = {
        "refine": "symmetry",
        "orbits": "symmetry",
        "compare": "symmetry",
        "lift": "lifting",
        "marginals": "lifting",
        "wmi": "integration",
    }

    def __getattr__(name: str) -> object:
        if name not in _PACKAGES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_PACKAGES[name]}.api"), name)
