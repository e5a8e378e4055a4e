"""GML: keys and values in nested brackets."""

import html
import re

from liftlab.core.base.wording import shown
from liftlab.core.files import Source
from liftlab.core.graphs.formats.records import Assembly, Record
from liftlab.core.graphs.graph import Graph

_TOKEN = re.compile(r'#.*|\n|"[^"]*"|[\[\]]|[^\s\[\]"]+|"')


def read_gml(source: Source, directed: bool) -> list[Graph]:
    stack, line, key = [Record("file", None)], 1, ""
    graphs, assembly = [], Assembly(source)
    for match in _TOKEN.finditer(source.text):
        token = match[0]
        if token[0] in "#\n":
            pass
        elif token == '"':
            raise source.error("a quotation mark opens a text and none closes it", line)
        elif not key and token == "]" and len(stack) > 1:
            record = stack.pop()
            if len(stack) == 2 and stack[1].kind == "graph":
                record.attributes.setdefault("label", record.attributes.get("name", ""))
                assembly.add(record)
            elif len(stack) == 1 and record.kind == "graph":
                graphs.append(assembly.graph(record, directed))
                assembly = Assembly(source)
        elif not key and token[0].isalpha():
            key = token.lower()
        elif not key or token == "]":
            raise source.error(f"expected {'a value' if key else 'a key'}, not {shown(token)}", line)
        elif token == "[":
            stack.append(Record(key, line))
            key = ""
        else:
            stack[-1].attributes[key], key = html.unescape(token[1:-1]) if token[0] == '"' else token, ""
        line += token.count("\n")
    if len(stack) > 1:
        raise source.error(f'the file is cut short: the "[" of this {stack[-1].kind} is never closed', stack[-1].line)
    return graphs
