"""Random values for fields, as an odd or outdated link might hold them."""

from msgspec import inspect

from liftlab.explorer.catalogue import LABS
from liftlab.explorer.state.fields import FIELDS

WORDS = ["1", "2", "3", "a", "b", "x", "T1", "Smokes(1)", "1 2", "", "<b>"]
TEXTS = ["a b\nb c\nc a\n", "a\n", "a a\na b 2\na b\n", "0 <= a <= 1", "bool a\nquery a", "real a, b in [0, 1]\na < b"]


def all_fields():
    for lab in LABS.values():
        lab.module("fields")
    return dict(sorted(FIELDS.items()))


def draw(kind, chance):
    match kind:
        case inspect.LiteralType():
            return chance.choice(kind.values)
        case inspect.BoolType():
            return chance.random() < 0.5
        case inspect.IntType():
            low = 0 if kind.ge is None else kind.ge
            return chance.randint(low, min(low + chance.choice([2, 2, 12]), kind.le or 10**9))
        case inspect.FloatType():
            return round(chance.uniform(max(kind.ge or 0, -3), min(kind.le or 3, 3)), chance.randint(1, 2) + 1)
        case inspect.StrType():
            return chance.choice(chance.choice([WORDS, WORDS, TEXTS]))
        case inspect.NoneType():
            return None
        case inspect.UnionType():
            return draw(chance.choice(kind.types), chance)
        case inspect.TupleType():
            return [draw(each, chance) for each in kind.item_types]
        case inspect.VarTupleType():
            return [draw(kind.item_type, chance) for _ in range(chance.randint(0, 3))]
        case inspect.DictType():
            return {draw(kind.key_type, chance): draw(kind.value_type, chance) for _ in range(chance.randint(0, 2))}
        case inspect.CustomType():
            return 1
    return {field.name: draw(field.type, chance) for field in kind.fields}


def random_state(lab, chance):
    """Most choices are drawn, and a few of the other fields."""
    kinds = {name: inspect.type_info(field.kind) for name, field in all_fields().items() if LABS[lab].owns(name)}
    share = {name: 0.7 if isinstance(kind, inspect.LiteralType) else 0.15 for name, kind in kinds.items()}
    return {name: draw(kind, chance) for name, kind in kinds.items() if chance.random() < share[name]}
