"""From the editor's text to one parse tree for each statement. The grammar is problem.lark."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.lark import PostLex

from liftlab.core.errors import InputError
from liftlab.core.integration.formats.writing import OPENERS
from liftlab.core.limits import FORMULA_DEPTH

_CONNECTIVES = {"&": "AND", "∧": "AND", "|": "OR", "∨": "OR", "~": "NOT", "!": "NOT", "¬": "NOT"}
_VALUES = {"NUMBER", "NAME", "QUOTED", "TRUE", "FALSE", "RPAR", "RSQB"}
_CONTINUES = {"AND", "OR", "IFF", "IMPLIES", "XOR", "COMMA", "THEN", "ELSE", "PLUS", "MINUS", "TIMES"}
_OPENS_TERM = {"NUMBER", "NAME", "QUOTED", "LPAR", "IF", "TRUE", "FALSE", "NOT"}


class _Lines(PostLex):
    always_accept = ("CONNECTIVE",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        """`let` and `mean` are keywords only where they open a statement, and no operator follows."""
        tokens, opens = self._statements(stream), True
        for token in tokens:
            if opens and token.type == "NAME" and token in (*OPENERS, "int", "integer"):
                word, token = token, next(tokens)
                if word in OPENERS and token.type in _OPENS_TERM:
                    word = word.update(word.upper())
                elif is_name(token):
                    cause = f"{token[:40]} is an integer, and only real and bool are supported"
                    raise InputError(cause, None, token.line, token.column)
                yield word
            opens = token.type == "_END"
            yield token

    def _statements(self, stream: Iterator[Token]) -> Iterator[Token]:
        """A line ends its statement, except inside brackets and after a connective, a comma, +, - or *."""
        opened: list[Token] = []
        last = Token("_END", "\n", 0, 1, 1, 1, 1, 0)
        for count, token in enumerate(stream):
            if token.type == "CONNECTIVE":
                token = token.update(_CONNECTIVES[token[0]])
            elif token.type in ("LPAR", "LSQB"):
                opened.append(token)
            elif token.type in ("RPAR", "RSQB") and opened:
                opened.pop()
            elif token == "\n" and (opened or last.type in _CONTINUES):
                continue
            if count % 1024 == 0:
                FORMULA_DEPTH.check(len(opened), "The formula")
            last = token
            yield token
        if opened:
            raise InputError("this bracket is never closed", None, opened[-1].line, opened[-1].column)
        yield Token("_END", "\n", last.end_pos, last.end_line, last.end_column)


@cache
def _parser() -> Lark:
    grammar = (files(__package__) / "problem.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", postlex=_Lines())


def parse(text: str) -> list[Any]:
    try:
        return _parser().parse(text).children
    except UnexpectedInput as error:
        raise _syntax_error(error) from None


def _syntax_error(error: UnexpectedInput) -> InputError:
    if isinstance(error, UnexpectedCharacters):
        cause = "this quotation mark is never closed" if error.char == '"' else f"{error.char} has no meaning here"
        return InputError(cause, None, error.line, error.column)
    assert isinstance(error, UnexpectedToken)
    token, expected = error.token, error.accepts
    found = "the end of the line" if token == "\n" else token[:40]
    if token == "," and "NUMBER" not in expected:
        return InputError("a comma has no place here: decimals take a point, as in 0.5", None, token.line, token.column)
    if "NUMBER" in expected:
        wanted = "a number, a name or a bracket"
    elif "NAME" in expected:
        wanted = "a name (one that is also a keyword goes in double quotes)"
    elif token.type in _VALUES - {"RPAR", "RSQB"} or token.type == "LPAR":
        wanted = "an operator, such as * or and"
    else:
        closers = {"THEN": "then", "RPAR": ")", "RSQB": "]", "LSQB": "[", "_END": "the end of the line", "ELSE": "else"}
        wanted = next((word for kind, word in closers.items() if kind in expected), "a comma")
    return InputError(f"expected {wanted}, but found {found}", None, token.line, token.column)


def is_name(node: object) -> bool:
    return isinstance(node, Token) and node.type in ("NAME", "QUOTED")
