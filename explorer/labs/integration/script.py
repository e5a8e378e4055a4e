"""The Python lines that reproduce what the Integration lab shows."""

from liftlab.core.integration.generate import parse_numbers
from liftlab.core.integration.recoin.options import Options
from liftlab.explorer.labs.integration import fields, marginals
from liftlab.explorer.labs.integration.pictures import Shown

Script = tuple[str, list[str]]
"""The names to import from the library, and the statements."""


def script() -> str:
    if fields.VIEW.value == "subset-sum":
        names, statements = _subset_sum()
    else:
        shown = Shown.of()
        names, statements = _statements(shown)
        statements.insert(0, f"problem = {_quoted(shown.source.text)}")
    return "\n".join([f"from liftlab.core import {names}", "", *statements, ""])


def _quoted(text: str) -> str:
    readable = all(character.isprintable() or character == "\n" for character in text) and not {"\\", '"'} & set(text)
    return f'"""\\\n{text}"""' if readable else repr(text)


def _keywords(options: Options, *left_out: str) -> str:
    """Those that differ from the library's defaults."""
    names, defaults = {"literals": "K", "removed": "remove"}, vars(Options())
    values = vars(options) | {"removed": options.removed and [(a, b) for a, b in options.removed]}
    changed = {key: value for key, value in values.items() if key not in left_out and value != defaults[key]}
    return "".join(f", {names.get(key, key)}={value!r}" for key, value in changed.items())


def _subset_sum() -> Script:
    arguments = f"{list(parse_numbers(fields.NUMBERS.value))}, {fields.TARGET.value}, {fields.REDUCTION.value!r}"
    return "subset_sum, wmi", [
        f"text, factor = subset_sum({arguments})",
        'result = wmi(text, method="exact")',
        'print("Z:", result.z_fraction, "solutions:", round(result.z * factor))',
    ]


def _statements(shown: Shown) -> Script:
    match fields.VIEW.value:
        case "problem" | "marginals":
            return _answer(shown)
        case "messages":
            each = '    print(message.sender, "to", *message.receivers, message.formula)'
            return "wmi_messages", ["for message in wmi_messages(problem).messages:", each]
        case "hardness":
            return "wmi_hardness", ["print(wmi_hardness(problem))"]
        case "relax":
            return "recoin", [
                f"run = recoin(problem{_keywords(shown.options())})",
                "print(run.compensated)",
                "print(run)",
            ]
        case "compensate":
            prints = ['print("mismatch by iteration:", run.mismatches)', 'print("costs:", run.costs)', "print(run)"]
            return "recoin", [f"run = recoin(problem{_keywords(shown.options())})", *prints]
    return "compare_methods", [
        f"contest = compare_methods(problem{_keywords(shown.options(), 'rule')})",
        "for title, column in contest.table().items():",
        '    print(title, *column, sep=" | ")',
    ]


def _answer(shown: Shown) -> Script:
    request = marginals.request(shown, fields.METHOD.value)
    keywords = ("" if request.method == "auto" else f", method={request.method!r}") + _keywords(request.options, "rule")
    if marginals.answer(shown).refusal:
        call = f"    print(wmi(problem{keywords}))"
        return "InputError, wmi", ["try:", call, "except InputError as refusal:", "    print(refusal)"]
    if fields.VIEW.value == "problem":
        return "wmi", [f"result = wmi(problem{keywords})", "print(result)", "print(*result.remarks())"]
    return "wmi", [
        f"result = wmi(problem{keywords}, marginals={list(shown.variables())!r})",
        "print(result)",
        "for name, marginal in result.marginals.items():",
        "    print(name, marginal.formula or marginal.table())",
    ]
