"""An RDD's name and its lineage, in the form that Spark prints them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from tandem_pyspark.rdd.nodes import Node

if TYPE_CHECKING:
    from tandem_pyspark.rdd.rdd import RDD

T = TypeVar("T")

# A lineage that uses each step twice doubles at each. After so many lines, no node's ancestors are shown again.
LINES_WITH_REPEATS = 2000


def id(self: RDD[Any]) -> int:
    return self._node.shown[-1][1]


def name(self: RDD[Any]) -> str | None:
    return self._node.name


def setName(self: RDD[T], name: str) -> RDD[T]:
    self._node.name = name or None
    if self._node.level:
        self._node.persist(self._node.level)  # The job tracker's pages show its partitions under its name.
    return self


def describe(self: RDD[Any]) -> str:
    return Entry.of(self._node).title()


class Entry(NamedTuple):
    """One of the RDDs that Spark would have for a node."""

    node: Node
    place: int

    @classmethod
    def of(cls, node: Node) -> Entry:
        return cls(node, len(node.shown) - 1)

    def is_last(self) -> bool:
        return self == Entry.of(self.node)

    def is_shuffled(self) -> bool:
        return self.node.shown[self.place][0] == "ShuffledRDD"

    def title(self) -> str:
        kind, number = self.node.shown[self.place]
        name = self.node.name if self.is_last() else self.node.spec.get("path")
        return f"{name + ' ' if name else ''}{kind}[{number}] at {self.node.site}"

    def parents(self) -> list[Entry]:
        if self.node.checkpoint and self.node.checkpoint.written:
            return []
        return [Entry(self.node, self.place - 1)] if self.place else [Entry.of(node) for node in self.node.parents]

    def notes(self) -> Iterator[str]:
        node = self.node
        stored = node.describe().get("stored") if node.level and self.is_last() else None
        if stored and stored["partitions"]:
            sizes = f"MemorySize: {size(stored['memory'])}; DiskSize: {size(stored['disk'])}"
            yield f"    CachedPartitions: {stored['partitions']}; {sizes}"


def size(count: float) -> str:
    for unit in "B", "KiB", "MiB", "GiB", "TiB":
        if count < 2048:
            break
        count /= 1024
    return f"{count:.1f} {unit}"


def toDebugString(self: RDD[Any]) -> bytes:
    """Returns the lineage, result first. Each stage is indented, and begins with its number of partitions."""
    root = self._node
    level = f"[{root.level or ''}]"  # Spark too gives the result's level on every line.
    lines: list[str] = []
    notes: dict[Entry, list[str]] = {}  # of those that have been shown, since a note takes a call to the server
    head, bar = stage_margins(root.partitions)
    waiting = [(Entry.of(root), head, bar + " ", bar)]  # each with the margins of its line, its notes and its parents
    while waiting:
        entry, margin, beside_notes, beside_parents = waiting.pop()
        repeated = entry in notes
        if not repeated:
            notes[entry] = list(entry.notes())
        lines += [f"{margin}{entry.title()} {level}", *(beside_notes + note for note in notes[entry])]
        checkpoint = entry.node.checkpoint
        if checkpoint and checkpoint.written:
            kind = "ReliableCheckpointRDD" if checkpoint.folder else "LocalCheckpointRDD"
            lines.append(f"{beside_parents}{kind}[{checkpoint.id}] at {checkpoint.site} {level}")
        if repeated and len(lines) > LINES_WITH_REPEATS:
            continue
        if entry.is_shuffled():
            head, bar = stage_margins(entry.node.parents[0].partitions)
            outer = beside_parents.rstrip().removesuffix("|")
            margin, beside_parents = f"{outer}+-{head}", f"{outer}  {bar}"
        else:
            margin = beside_parents
        waiting += [(parent, margin, beside_parents, beside_parents) for parent in reversed(entry.parents())]
    return "\n".join(lines).encode()


def stage_margins(partitions: int) -> tuple[str, str]:
    """Returns what begins a stage's first line, and the bar under its middle that begins the others."""
    count = f"({partitions})"
    return count + " ", (" " * ((len(count) - 1) // 2) + "|").ljust(len(count) + 1)
