"""How a notebook hands its own objects to a lab's page. Workers may import this."""

from dataclasses import dataclass, field

from liftlab.core.files import Source


@dataclass(frozen=True, repr=False)
class Given(Source):
    """Stands in a field that holds a file, with a graph or a result in place of the text. It is never saved."""

    value: object = field(kw_only=True, compare=False)
    identity: object = field(kw_only=True, default_factory=object)
    """Keeps two of these apart in caches, whatever their values."""

    def __bool__(self) -> bool:
        """With no value, this stands for no file."""
        return self.value is not None
