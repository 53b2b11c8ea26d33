"""Finds the line of the script that called into this package."""

from __future__ import annotations

import os
import sys
from types import FrameType

from tandem_pyspark.actions import PACKAGE
from tandem_pyspark.callers import source_of

FAMILIES = os.path.dirname(__file__) + os.sep


class Site(str):
    """Where a method was called, with the script's statement there."""

    source = ""


def call_site() -> Site:
    """Returns the method that the script called, and where, as in "map at wheat.py:3"."""
    method = "RDD"
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code.co_filename.startswith(PACKAGE):
        name = frame.f_code.co_name
        if frame.f_code.co_filename.startswith(FAMILIES) and name[0].isalpha():
            method = name
        frame = frame.f_back
    if not frame:
        return Site(method)
    site = Site(f"{method} at {os.path.basename(frame.f_code.co_filename)}:{frame.f_lineno}")
    site.source = source_of(frame)
    return site
