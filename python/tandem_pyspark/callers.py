"""Finds the line of the script that is using PySpark, for the job tracker's pages and for a comparison's rounds."""

from __future__ import annotations

import linecache
import os
import sys
from types import FrameType
from typing import NamedTuple

# These stand between a script and the method that it called.
WRAPPERS = ("tandem_pyspark.actions", "tandem_pyspark.callers", "tandem_pyspark.compare.")
LONGEST_SOURCE = 4000  # The server cuts it shorter, once it has taken out any credentials.


class Caller(NamedTuple):
    action: str  # the method that the script called
    site: str  # such as wheat.py:3
    source: str


def source_of(frame: FrameType) -> str:
    """Returns the line that a frame is running, which is empty if it is in no file."""
    return linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()[:LONGEST_SOURCE]


def caller(action: str = "") -> Caller:
    """The given action stands unless the script has reached it through another method."""
    frame: FrameType = sys._getframe()
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(("pyspark.", "tandem_pyspark.")):
        function, is_ours = frame.f_code.co_name, frame.f_globals["__name__"].startswith(WRAPPERS)
        if not is_ours and function[0].isalpha() and not function.startswith("wrap"):
            action = function
        frame = frame.f_back
    return Caller(action, f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}", source_of(frame))
