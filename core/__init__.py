"""The whole public library of liftlab, in one flat namespace.

`__init__.pyi` lists the names. Each is imported on first use, so a program pays only for the libraries that it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
