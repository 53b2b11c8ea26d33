"""The nodes that the server has, or will be sent. Each is one of its primitives."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tandem_pyspark.rdd import formats
from tandem_pyspark.rdd.sites import call_site
from tandem_pyspark.rdd.wire import Frame

if TYPE_CHECKING:
    from pyspark import StorageLevel

    from tandem_pyspark.rdd.connection import Connection

# The RDDs that Spark makes for each kind of node, first to last. They take the same ids here.
SPARK_CLASSES = {
    "text": ("HadoopRDD", "MapPartitionsRDD"),
    "files": ("WholeTextFileRDD", "MapPartitionsRDD"),
    "data": ("ParallelCollectionRDD",),
    "map": ("PythonRDD",),
    "shuffle": ("PythonRDD", "PairwiseRDD", "ShuffledRDD", "MapPartitionsRDD"),
    "union": ("UnionRDD",),
    "pick": ("CoalescedRDD",),
}


class Checkpoint(NamedTuple):
    folder: str | None  # A local checkpoint is in the session's scratch folder.
    written: bool = False
    id: int = 0  # Once it is written, Spark shows it as an RDD, at the site of the action.
    site: str = ""


class Node:
    """A node is sent with the first action that needs it, and released after Python has collected it."""

    offered = False  # The server may have it.
    sent = False  # The server does have it.
    computed = False  # An action has been run on it, or on a node that is made from it.
    name: str | None = None
    level: StorageLevel | None = None
    checkpoint: Checkpoint | None = None
    broadcasts: Sequence[object] = ()  # Its function names them, so the session must keep them.
    spark_batch: int | None = None  # how many records Spark pickles together, if that is fixed

    def __init__(
        self,
        connection: Connection,
        spec: dict[str, Any],
        parents: Sequence[Node] = (),
        frames: Sequence[Frame] = (),
        *,
        partitions: int | None = None,
        reader: formats.Reader = formats.read_pickled,
        site: str | None = None,
    ) -> None:
        """The spec and the frames are the wire's, less the ids. If the partitions aren't given, the server is asked."""
        if any(parent.connection is not connection for parent in parents):
            raise ValueError("RDDs of different SparkContexts can't be combined")
        self.connection: Connection = connection
        self.parents = tuple(parents)
        self.frames = frames
        self.known_partitions = partitions
        self.reader = reader
        self.site = site or call_site()
        self.shown = [(name, next(connection.ids)) for name in SPARK_CLASSES.get(spec["kind"], ("MapPartitionsRDD",))]
        self.id = self.shown[-1][1] + 1  # The server counts from 1.
        self.spec = {**spec, "id": self.id, "parents": [parent.id for parent in parents]}

    def __del__(self) -> None:
        if self.offered:
            self.connection.released.append(self.id)

    @property
    def partitions(self) -> int:
        if self.known_partitions is None:
            self.known_partitions = int(self.describe()["partitions"])
        return self.known_partitions

    def describe(self) -> dict[str, Any]:
        return self.connection.ask({"kind": "describe"}, self)

    def lineage(self, excluded: Callable[[Node], bool]) -> list[Node]:
        """Returns this node and its ancestors, parents first, stopping short of those that are excluded."""
        found: set[Node] = set()
        waiting = [self]
        while waiting:
            node = waiting.pop()
            if node not in found and not excluded(node):
                found.add(node)
                waiting += node.parents
        return sorted(found, key=lambda node: node.id)

    def follows_shuffle(self) -> bool:
        """A DataFrame's plan is taken to have one."""
        return any(node.spec["kind"] in ("shuffle", "rows") for node in self.lineage(lambda _: False))

    def offer(self) -> Sequence[Frame]:
        self.offered = True
        return self.frames

    def acknowledge(self) -> None:
        self.sent, self.frames = True, ()

    def persist(self, level: StorageLevel | None) -> None:
        self.level = level
        if self.offered and not self.connection.closed:
            self.connection.ask(None, self, persist=[self.persistence()])

    def persistence(self) -> dict[str, Any]:
        """Blocks are always pickled, and a lost one is computed again, so a level says only where they go."""
        memory, disk = bool(self.level and self.level.useMemory), bool(self.level and self.level.useDisk)
        places = "MEMORY_AND_DISK" if memory and disk else "MEMORY_ONLY" if memory else "DISK_ONLY" if disk else "NONE"
        kind, number = self.shown[-1]
        return {"node": self.id, "level": places, "name": self.name or f"{kind}[{number}] at {self.site.partition(' at ')[2]}"}

    def act(self, action: dict[str, Any]) -> Generator[Frame, None, None]:
        """Runs an action's jobs, and then writes the checkpoints that were waiting for one."""
        yield from self.connection.call(action, self)
        waiting = [self]
        while waiting:
            node = waiting.pop()
            if node.computed:
                continue
            node.computed = True
            if node.checkpoint:
                node.write_checkpoint(node.checkpoint.folder, action["name"])
            waiting += node.parents

    def write_checkpoint(self, folder: str | None, site: str) -> None:
        self.connection.ask({"kind": "checkpoint", "path": folder or "", "name": site}, self)
        self.checkpoint, self.parents = Checkpoint(folder, True, next(self.connection.ids), site), ()
