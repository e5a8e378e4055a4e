"""The Python lines that reproduce what the Integration lab shows."""

from liftlab.core.integration.generate import parse_numbers
from liftlab.core.integration.recoin.options import Options
from liftlab.explorer.labs.integration import cut as cut_view
from liftlab.explorer.labs.integration import fields, marginals
from liftlab.explorer.labs.integration.pictures import Shown
from liftlab.explorer.labs.integration.work import planes
from liftlab.explorer.views.compute import compute


def script() -> str:
    return "\n".join([*fields.VIEW.script(fields.VIEW.value), ""])


def _on_problem(names: str, *statements: str, text: str | None = None) -> list[str]:
    return [f"from liftlab.core import {names}", "", f"problem = {_quoted(text or fields.source().text)}", *statements]


def _quoted(text: str) -> str:
    readable = all(character.isprintable() or character == "\n" for character in text) and not {"\\", '"'} & set(text)
    return f'"""\\\n{text}"""' if readable else repr(text)


def _keywords(options: Options, *left_out: str) -> str:
    """Those that differ from the library's defaults."""
    names, defaults = {"literals": "K", "removed": "remove"}, vars(Options())
    values = vars(options) | {"removed": options.removed and [(a, b) for a, b in options.removed]}
    changed = {key: value for key, value in values.items() if key not in left_out and value != defaults[key]}
    return "".join(f", {names.get(key, key)}={value!r}" for key, value in changed.items())


def subsets() -> list[str]:
    arguments = f"{list(parse_numbers(fields.NUMBERS.value))}, {fields.TARGET.value}, {fields.REDUCTION.value!r}"
    return [
        "from liftlab.core import subset_sum, wmi",
        "",
        f"text, factor = subset_sum({arguments})",
        'result = wmi(text, method="exact")',
        'print("Z:", result.z_fraction, "solutions:", round(result.z * factor))',
    ]


def messages(text: str | None = None) -> list[str]:
    each = '    print(message.sender, "to", *message.receivers, message.formula)'
    return _on_problem("wmi_messages", "for message in wmi_messages(problem).messages:", each, text=text)


def slices() -> list[str]:
    shown = Shown.of()
    return messages(compute(planes.tree_text, shown.source) if shown.outline.loops else None)


def hardness() -> list[str]:
    return _on_problem("wmi_hardness", "print(wmi_hardness(problem))")


def _recoin(*prints: str) -> list[str]:
    return _on_problem("recoin", f"run = recoin(problem{_keywords(Shown.of().options())})", *prints, "print(run)")


def relaxation() -> list[str]:
    return _recoin("print(run.compensated)")


def compensation() -> list[str]:
    return _recoin('print("mismatch by iteration:", run.mismatches)', 'print("costs:", run.costs)')


def cut() -> list[str]:
    """Where ReCoIn has nothing to cut, or cannot run, the view shows the answer alone."""
    return compensation() if cut_view.compensation(Shown.of())[0] else _wmi(marginals.trusted_method())


def contest() -> list[str]:
    return _on_problem(
        "compare_methods",
        f"contest = compare_methods(problem{_keywords(Shown.of().options(), 'rule')})",
        "for title, column in contest.table().items():",
        '    print(title, *column, sep=" | ")',
    )


def answer() -> list[str]:
    return _wmi(fields.METHOD.value)


def marginal() -> list[str]:
    return _wmi(fields.METHOD.value, Shown.of().variables())


def _wmi(method: str, names: tuple[str, ...] = ()) -> list[str]:
    shown = Shown.of()
    request = marginals.request(shown, method)
    keywords = ("" if method == "auto" else f", method={method!r}") + _keywords(request.options, "rule")
    if marginals.answer(shown, method).refusal:
        call = f"    print(wmi(problem{keywords}))"
        return _on_problem("InputError, wmi", "try:", call, "except InputError as refusal:", "    print(refusal)")
    if not names:
        return _on_problem("wmi", f"result = wmi(problem{keywords})", "print(result)", "print(*result.remarks())")
    return _on_problem(
        "wmi",
        f"result = wmi(problem{keywords}, marginals={list(names)!r})",
        "print(result)",
        "for name, marginal in result.marginals.items():",
        "    print(name, marginal.formula or marginal.table())",
    )
