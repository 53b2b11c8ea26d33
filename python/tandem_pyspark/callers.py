"""Finds the line of the script that is using PySpark, for the job tracker's pages and for a comparison's rounds."""

from __future__ import annotations

import ast
import functools
import linecache
import os
import sys
import textwrap
import warnings
from types import FrameType
from typing import NamedTuple

# These stand between a script and the method that it called.
WRAPPERS = ("tandem_pyspark.actions", "tandem_pyspark.callers", "tandem_pyspark.compare.")
LONGEST_SOURCE = 1500  # characters, since it travels in a header
SIMPLE_STATEMENTS = (ast.Expr, ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Return, ast.Assert)


class Caller(NamedTuple):
    action: str  # the method that the script called
    site: str  # such as wheat.py:3
    source: str


def source_of(frame: FrameType) -> str:
    """Returns the statement that a frame is running, which is empty if it is in no file."""
    file, line = frame.f_code.co_filename, frame.f_lineno
    return statement_at(file, line, linecache.getline(file, line))


@functools.lru_cache(maxsize=1000)
def statement_at(file: str, line: int, _text: str) -> str:
    """A chain of calls often takes several lines. The line's text tells the cache when a file has been edited."""
    lines = linecache.getlines(file)
    first, last = statements_in("".join(lines)).get(line, (line, line))
    text = textwrap.dedent("".join(lines[first - 1 : last])).strip()
    return text if len(text) <= LONGEST_SOURCE else text[:LONGEST_SOURCE] + "…"


@functools.lru_cache(maxsize=10)
def statements_in(script: str) -> dict[int, tuple[int, int]]:
    """Returns the first and last line of the simple statement that each line is in."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python gave them when it ran the script.
            tree = ast.parse(script)
    except (SyntaxError, ValueError, RecursionError):
        return {}
    simple = (node for node in ast.walk(tree) if isinstance(node, SIMPLE_STATEMENTS))
    spans = [(node.lineno, node.end_lineno or node.lineno) for node in simple]
    return {line: (first, last) for first, last in spans if first < last for line in range(first, last + 1)}


def caller(action: str = "") -> Caller:
    """The given action stands unless the script has reached it through another method."""
    frame: FrameType = sys._getframe()
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(("pyspark.", "tandem_pyspark.")):
        function, is_ours = frame.f_code.co_name, frame.f_globals["__name__"].startswith(WRAPPERS)
        if not is_ours and function[0].isalpha() and not function.startswith("wrap"):
            action = function
        frame = frame.f_back
    return Caller(action, f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}", source_of(frame))
