"""The formats of models and linear programs, and how a file shows which it is in."""

import pkgutil
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from liftlab.core.files import Source
from liftlab.core.models.model import FactorGraph

if TYPE_CHECKING:
    from liftlab.core.lp.program import LinearProgram
    from liftlab.core.models.markov_logic.network import MarkovNetwork

_LOOKED_AT = 200_000
_C_COMMENTS = r"(?:\s|//.*+|/\*(?s:.*?)\*/)*+"
_LP_COMMENTS = r"(?:\s|\\.*+|/\*(?s:.*?)\*/)*+"

_PREDICATE = r"\*?[a-z_][\w'-]*+(?:[ \t]*\([\w \t,!?]*+\))?[ \t]*(?://.*)?\n"
_WEIGHT = r"(?:[-+]?[\d.]++(?:e[-+]?\d+)?|logx?\(\S*)[ \t]++"
_WEIGHTED = _WEIGHT + r"(?:[!(* ]*+(?:exists? |forall |\w++\()|.* (?:=>|\^) )"
_HARD = r"[!(]*+\w++\(.*\)\.[ \t]*$"
_MARKOV_LOGIC = rf'(?:\w+\s*=\s*\{{|#include\s*"|{_PREDICATE}(?s:.*?)^[ \t]*+(?:{_WEIGHTED}|{_HARD}))'
"""A domain, or a predicate and later a weighted or a hard formula."""


@dataclass(frozen=True)
class ModelFormat:
    reader: str
    """Where its reader is, which is imported only when it is needed."""
    suffixes: str
    signature: str
    """How its text starts, in any letter case. No graph file may start so."""

    def read(self, source: Source) -> "FactorGraph | LinearProgram | MarkovNetwork":
        problem: FactorGraph | LinearProgram | MarkovNetwork = pkgutil.resolve_name(f"liftlab.core.{self.reader}")(
            source
        )
        return problem


MODEL_FORMATS = {
    "uai": ModelFormat("models.uai:read_uai", ".uai", r"(?:\s|#.*+|c\s.*+)*+(?:markov|bayes)(?:(?:\s|#.*+)++\d++){3}"),
    "bif": ModelFormat("models.bif:read_bif", ".bif", _C_COMMENTS + r"(?:network|variable)\s[^{}]{0,200}\{"),
    "xmlbif": ModelFormat("models.bif:read_xmlbif", ".xmlbif .bifxml .xbif", r"\s*+(?=<)(?s:.*?)<bif\b"),
    "mps": ModelFormat("lp.files:read_mps", ".mps", r"(?:\s|\*.*+|name\b.*+|objsen[sc]e\s+\w+)*+rows\s+[NLGE]\s"),
    "lp": ModelFormat(
        "lp.lp_format:read_lp", ".lp", _LP_COMMENTS + r"(?:max|min)(?:imi[sz]e|imum)?\s(?=[^<>=]*+[<>=]=?\s*[-+\d.])"
    ),
    "mln": ModelFormat("models.markov_logic.reading:read_mln", ".mln", _C_COMMENTS + _MARKOV_LOGIC),
}

_FOREIGN = {
    "a factor graph of libDAI": (".fg", None),
    "a network of Hugin": (".hugin", r"(?:\s|%.*+)*+(?:net|(?:discrete\s+)?node\s+\w+)\s*\{"),
    "a network of GeNIe": (".xdsl", r"\s*+(?=<)(?s:.*?)<smile\b"),
    "a network of Netica or MSBN": (".dne .dnet .dsc", _C_COMMENTS + r'(?:bnet\s+\w+\s*\{|belief network\s+")'),
    "a network of Ergo": (".erg .ergo", None),
    "a UAI model with logarithms for entries": (".lg", None),
    "a weighted constraint problem": (".wcsp .cfn .opb", None),
    "a formula in CNF": (".cnf .wcnf", r"(?:\s|c\b.*+)*+p\s+w?cnf\s"),
    "a program of lp_solve": ("", _C_COMMENTS + r"(?:max|min)(?:imi[sz]e)?\s*:[^;]*;"),
    "a model in AMPL, GAMS or ZIMPL": (".mod .nl .gms .zpl", None),
    "a program of ProbLog": (".pl .problog", None),
}
"""By suffixes and signature. Some of these would pass for edge lists, of graphs that mean nothing."""


def model_format(source: Source) -> str | None:
    """The name of the file's format, or None if it can only be a graph."""
    if source.format:
        return source.format if source.format in MODEL_FORMATS else None
    start = source.text[:_LOOKED_AT]

    def starts_with(signature: str | None) -> bool:
        return bool(signature and re.match(signature, start, re.IGNORECASE | re.MULTILINE))

    for name, (suffixes, signature) in _FOREIGN.items():
        if source.suffix in suffixes.split() or starts_with(signature):
            raise source.error(f"this looks like {name}, which is not read: save it as UAI, BIF, MPS or CPLEX's LP")
    if source.suffix in (".db", ".evid"):
        raise source.error("this is evidence; give it beside its model")
    by_content = (name for name, known in MODEL_FORMATS.items() if starts_with(known.signature))
    by_suffix = (name for name, known in MODEL_FORMATS.items() if source.suffix in known.suffixes.split())
    return next(by_content, None) or next(by_suffix, None)
