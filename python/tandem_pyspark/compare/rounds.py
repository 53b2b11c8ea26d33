"""Makes a round of each outermost action."""

from __future__ import annotations

import contextlib
import itertools
import reprlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

from tandem_pyspark.callers import caller
from tandem_pyspark.compare.channel import Channel
from tandem_pyspark.compare.fingerprints import fingerprint
from tandem_pyspark.compare.iterators import ReadAhead
from tandem_pyspark.compare.results import Result

Observer = Callable[[Callable[..., Any], tuple[Any, ...], dict[str, Any]], Any]
# It is given an action's name, the object that it was called on, and what it returned.
Describe = Callable[[str, Any, Any], Result]

SHOWN_ROWS = 10
ROWS_PER_MESSAGE = 1000

brief = reprlib.Repr()
brief.maxstring = brief.maxother = 200


class Rounds:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.turn = threading.Lock()  # Actions that overlapped couldn't be timed apart.
        self.thread = threading.local()

    def observer(self, describe: Describe, statement: Callable[..., str] | None = None) -> Observer:
        """Returns what runs actions. With statement, which gives a call's SQL, tandem says if the call is one."""

        def observe(method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            if not self.channel.is_open or getattr(self.thread, "is_acting", False):
                return method(*args, **kwargs)
            with self.acting():
                sql = statement(*args, **kwargs) if statement else ""
                is_threaded = threading.current_thread() is not threading.main_thread()
                if not self.channel.ask("call", **place_of(method.__name__), sql=sql, threaded=is_threaded):
                    return method(*args, **kwargs)
                try:
                    value = method(*args, **kwargs)
                    if method.__name__ == "toLocalIterator":
                        value = ReadAhead(value)
                except Exception as error:
                    self.channel.tell("return")
                    self.channel.ask("result", raised=type(error).__name__)
                    raise
                self.channel.tell("return")
                self.report(lambda: describe(method.__name__, args[0], value))
                return value.replay() if isinstance(value, ReadAhead) else value

        return observe

    @contextlib.contextmanager
    def acting(self) -> Iterator[None]:
        with self.turn:
            self.thread.is_acting = True
            try:
                yield
            finally:
                self.thread.is_acting = False

    def report(self, describe: Callable[[], Result]) -> None:
        """Sends a result a few rows at a time, so that it is never held twice."""
        try:
            result = describe()
            rows, shown = enumerate(result.rows), SHOWN_ROWS
            while some := list(itertools.islice(rows, ROWS_PER_MESSAGE)):
                self.channel.tell(
                    "rows",
                    rows=[fingerprint(row) for _, row in some],
                    keys=[fingerprint((place, result.sort_key(row))) for place, row in some] if result.sort_key else [],
                    firstRows=[brief.repr(row) for _, row in some[:shown]],
                )
                shown = 0
        except Exception as error:  # noqa: BLE001 A result may be any object of the user's.
            self.channel.ask("result", unchecked=f"{type(error).__name__}: {error}")
        else:
            self.channel.ask("result", arbitrary=result.is_arbitrary)


def place_of(name: str) -> dict[str, str]:
    """Returns the label and the text of the script's line, with the name of the method that it called."""
    action, site, source = caller(name)
    return {"label": f"{site} {action}", "source": " ".join(line.strip() for line in source.splitlines())}
