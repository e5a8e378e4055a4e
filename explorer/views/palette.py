"""What classes are called, and the colours that views are given as numbers. Workers may import this."""

import colorsys
from string import ascii_uppercase

GREY, GROUND, LIFTED = -1, -2, -3
"""Colours that no class has. They go wherever a view takes a class for its colour."""

_OF_NO_CLASS = {GREY: "#98a1ad", GROUND: "#927a62", LIFTED: "#9552ea"}
_FIRST = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #f0e442 #6f5bc7 #999933 #aa4499 #7fd0bd #a03a52"
_GOLDEN_ANGLE = 137.508


def letter(index: int) -> str:
    """The name of a class, from 0: A, B, …, Z, AA, AB, …"""
    before, last = divmod(int(index), 26)
    return (letter(before - 1) if before > 0 else "") + ascii_uppercase[last]


def class_topic(index: int) -> str:
    """The topic that lights a class in every view."""
    return f"class:{index}"


def node_topic(name: str) -> str:
    """The topic that lights the node of this name in every view."""
    return f"node:{name}"


def hex_colour(index: int) -> str:
    """A class's colour as assets/web/palette.js has it."""
    first = _FIRST.split()
    if index < len(first):
        return _OF_NO_CLASS[index] if index < 0 else first[index]
    channels = colorsys.hls_to_rgb(index * _GOLDEN_ANGLE % 360 / 360, (0.42, 0.58, 0.72)[index % 3], 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
