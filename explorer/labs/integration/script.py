"""The Python lines that reproduce what the Integration lab shows."""

from liftlab.core.integration.recoin.options import Options
from liftlab.explorer.labs.integration import compare, fields, marginals
from liftlab.explorer.labs.integration.pictures import Shown
from liftlab.explorer.labs.integration.work.problems import SAMPLES, patience

_PACKAGE = "from liftlab.core.integration"
_MODEL = [
    f"{_PACKAGE}.formats.reading import read_problem",
    f"{_PACKAGE}.formula.model import compile_problem",
    "model = compile_problem(read_problem(problem))",
]


def _model(queries: int) -> list[str]:
    """Queries add breakpoints to ReCoIn's meshes, so a script keeps just those that its view does."""
    return [*_MODEL, "from dataclasses import replace", f"model = replace(model, queries=model.queries[:{queries}])"]


def script() -> str:
    statements = _subset_sum() if fields.VIEW.value == "subset-sum" else _statements(Shown.of())
    imports = {line for line in statements if line.startswith("from ")} | {"from liftlab.core.files import Source"}
    return "\n".join([*sorted(imports), "", *(line for line in statements if line not in imports), ""])


def _quoted(text: str) -> str:
    readable = all(character.isprintable() or character == "\n" for character in text) and not {"\\", '"'} & set(text)
    return f'"""\\\n{text}"""' if readable else repr(text)


def _keywords(options: Options) -> str:
    """Those of `wmi`."""
    names = {"literals": "K", "removed": "remove"}
    changed = {key: value for key, value in vars(options).items() if key != "rule" and value != vars(Options())[key]}
    return "".join(f", {names.get(key, key)}={value!r}" for key, value in changed.items())


def _subset_sum() -> list[str]:
    arguments = f"parse_numbers({fields.NUMBERS.value!r}), {fields.TARGET.value}, {fields.REDUCTION.value!r}"
    return [
        "from fractions import Fraction",
        "from liftlab.core import wmi",
        f"{_PACKAGE}.generate import parse_numbers, subset_sum",
        f"text, factor = subset_sum({arguments})",
        'result = wmi(Source("subset sum", text), method="exact")',
        'print("solutions:", Fraction(result.z_fraction) * factor)',
    ]


def _statements(shown: Shown) -> list[str]:
    problem = f'problem = Source("problem", {_quoted(shown.source.text)})'
    match fields.VIEW.value:
        case "problem":
            answer = marginals.answer(shown)
            if answer.refusal:
                call = 'result = integrate(model, "exact", Options())'
                imports = [f"{_PACKAGE}.api import integrate", f"{_PACKAGE}.recoin.options import Options"]
                return [*imports, problem, *_model(0), call, "print(result.to_dict())"]
            method = answer.integral.method
            keywords = _keywords(marginals.options(shown)) + f", samples={SAMPLES}" * (method == "sampling")
            call = f"result = wmi(problem, method={method!r}{keywords})"
            return ["from liftlab.core import wmi", problem, call, "print(result.to_dict())"]
        case "marginals":
            return [problem, *_model(1), *_marginal(shown)]
        case "messages":
            return [
                f"{_PACKAGE}.exact.budget import Budget",
                f"{_PACKAGE}.exact.story import story",
                problem,
                *_MODEL,
                "for message in story(model, Budget()).messages:",
                '    print(message.sender, "to", *message.receivers, message.formula)',
            ]
        case "hardness":
            found = 'print(found.region, "treewidth between", found.treewidth, "diameter", found.diameter)'
            lines = [f"{_PACKAGE}.analysis.hardness import hardness", "found = hardness(model.neighbours)", found]
            return [problem, *_MODEL, *lines]
        case "relax":
            lines = [f"{_PACKAGE}.recoin.story import models", "for line in models(run).compensated.model:"]
            return [problem, *_model(0), *_run(shown.options()), *lines, "    print(line.text)"]
        case "compensate":
            mismatches = 'print("mismatch by iteration:", [iteration.mismatch for iteration in run.fit.iterations])'
            costs = 'print(run.fit.status, "ln Z:", run.fit.ln_z, "costs:", list(zip(run.cuts, run.fit.costs)))'
            return [problem, *_model(0), *_run(shown.options()), mismatches, costs]
    return [problem, *_model(1), *_comparison(shown)]


def _comparison(shown: Shown) -> list[str]:
    work = "" if fields.METHOD.value == "exact" else f", {patience()}"
    lines = [
        f"{_PACKAGE}.api import relax",
        f"{_PACKAGE}.analysis.comparison import of_recoin, of_sampling, truth",
        f"{_PACKAGE}.recoin.options import Options",
        f"exact = truth(model, model.box{work})",
        'print("exact", "ln Z:", exact.ln_z, "first query:", exact.probability)',
        "estimates = {}",
    ]
    for label, options in compare.runs(shown).items():
        lines.append(f"estimates[{label!r}] = of_recoin(relax(model, {options!r}), exact.levels)")
    if not compare.contest(shown).refusal:
        lines.append(
            f"estimates[{compare.SAMPLING!r}] = of_sampling(model, {SAMPLES}, {shown.options().seed}, exact.levels)"
        )
    return [
        *lines,
        "for label, found in estimates.items():",
        '    print(label, "ln Z:", found.ln_z, "first query:", found.probability, "error:", found.error, found.status)',
    ]


def _run(options: Options) -> list[str]:
    return [
        f"{_PACKAGE}.api import relax",
        f"{_PACKAGE}.recoin.options import Options",
        f"run = relax(model, {options!r})",
    ]


def _marginal(shown: Shown) -> list[str]:
    method, options = marginals.answer(shown).integral.method, marginals.options(shown)
    loop = f"for name in {shown.variables()!r}:"
    if method == "exact":
        return [
            f"{_PACKAGE}.exact.solver import Exact",
            loop,
            "    function, total = Exact(model).marginal(name)",
            "    for start, end, polynomial in function.pieces():",
            '        print(name, "from", start, "to", end, ":", polynomial / total)',
        ]
    if method == "sampling":
        lines = [f"{_PACKAGE}.sampling.rejection import sample", f"found = sample(model, {SAMPLES}, {options.seed})"]
        return [*lines, loop, "    print(name, found.marginals[name])"]
    return [*_run(options), loop, "    print(name, run.tables.marginal(name, run.fit.beliefs[name]))"]
