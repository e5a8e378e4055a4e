"""The command, the browser app, and `show` for notebooks. They present what `liftlab.core` computes."""

from typing import TYPE_CHECKING

import lazy_loader

if TYPE_CHECKING:
    from liftlab.explorer.notebook.picture import show as show
else:
    __getattr__, __dir__, __all__ = lazy_loader.attach(__name__, submod_attrs={"notebook.picture": ["show"]})
