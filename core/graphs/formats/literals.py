"""Lists of pairs, matrices and dicts of neighbours, as Python prints them or as JSON. Nothing is run."""

import ast
import json
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from typing import Any

from liftlab.core.errors import InputError
from liftlab.core.files import Source
from liftlab.core.graphs.graph import Graph
from liftlab.core.graphs.plain import of_collection

LONGEST_PYTHON = 5_000_000
"""Python's parser takes some hundred bytes of memory for a character. JSON may be longer."""


def read_literal(source: Source, directed: bool) -> list[Graph]:
    try:
        graph = of_collection(parsed := _parsed(source.text), directed)
    except InputError as error:
        raise source.error(error.cause, error.line) from None
    except (RecursionError, MemoryError):
        raise source.error("the brackets are nested too deeply") from None
    if isinstance(parsed, dict) and not source.format and not (graph.m and _names_its_keys(parsed)):
        raise source.error('this has neither the lists "nodes" and "edges", nor the neighbours of each node')
    if len(set(map(str, graph.nodes))) < graph.n:
        raise source.error("a name stands both with and without quotation marks: write it in one way")
    return [replace(graph, reading=f"Python or JSON: {graph.reading}")]


def _parsed(text: str) -> object:
    with suppress(ValueError):
        document = json.loads(text)
        return _with_texts(document) if isinstance(document, dict) else document
    if len(text) > LONGEST_PYTHON:
        raise InputError("this is too long to be read as Python: write it as JSON, or as one edge on each line")
    text = re.sub(r"\A(\s*(?:#.*\n\s*)*+)\w+\s*=", r"\1", text).rstrip().removesuffix(";")
    if "," not in text:  # NumPy prints arrays without commas
        text = re.sub(r"(?<=[\d.\]])(?=\s+[-\d\[])", ",", text)
    text = re.sub(r"(?<=[)\]}])(?=[ \t]*\n\s*[(\[{])", ",", text)  # one pair on each line
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"[{text}\n]", mode="eval").body
    except (SyntaxError, ValueError) as error:
        cause = "this starts like a list in Python or JSON, but is none: a bracket or a comma is amiss"
        raise InputError(cause, line=min(getattr(error, "lineno", 1) or 1, text.count("\n") + 1)) from None
    items = _value(tree)
    if not isinstance(items, list):
        raise InputError("this is a Python expression, and not a plain list")
    alone = len(items) == 1 and isinstance(items[0], dict | list | tuple) and not _is_edge(items[0])
    return items[0] if alone else items


def _names_its_keys(neighbours: dict[object, Any]) -> bool:
    """Keys that are words, and in no list, are rather the fields of some record."""
    return any(str(node).isdecimal() or any(other in neighbours for other in row) for node, row in neighbours.items())


def _is_edge(item: object) -> bool:
    return isinstance(item, tuple | list) and bool(item) and not isinstance(item[0], tuple | list)


def _with_texts(neighbours: dict[str, object]) -> dict[str, object]:
    """JSON's keys are texts, even where the same nodes are numbers in the lists."""
    return {node: list(map(str, row)) if isinstance(row, list) else row for node, row in neighbours.items()}


def _value(node: ast.expr | None) -> object:
    match node:
        case ast.Constant(value=str() | int() | float() as value):
            return value
        case ast.Name(id=name):
            return name
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
        case ast.List(elts=items):
            return list(map(_value, items))
        case ast.Tuple(elts=items) | ast.Set(elts=items):
            return tuple(map(_value, items))
        case ast.Dict(keys=keys, values=values):
            with suppress(TypeError):
                return dict(zip(map(_value, keys), map(_value, values), strict=True))
        case ast.Call(func=function, args=[argument]) if re.search(
            r"View$|array$|tensor$|^np\.", ast.unparse(function)
        ):
            return _value(argument)
    raise InputError("only names, numbers and brackets are read here", line=node.lineno if node else None)
