"""A context's calls to its session on the server. Any number of threads may make them at once."""

from __future__ import annotations

import contextlib
import itertools
import json
import threading
from collections import deque
from collections.abc import Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from tandem_pyspark.rdd import errors, wire
from tandem_pyspark.rdd.jobs import Jobs, ctrl_c_deferred
from tandem_pyspark.rdd.sites import Site
from tandem_pyspark.shared.driver import Sharing
from tandem_pyspark.worker.call import PYTHON_VERSION

if TYPE_CHECKING:
    from tandem_pyspark.rdd.nodes import Node

STOPPED = "the SparkContext was stopped, and its RDDs are gone; make a new one"


class Connection:
    def __init__(self, address: wire.Address) -> None:
        self.address = address
        self.closed = False
        self.jobs = Jobs()
        self.sharing = Sharing(self)
        self.task_options: dict[str, Any] = {}
        self.ids = itertools.count()
        self.released: deque[int] = deque()  # The garbage collector adds to this, so it has no lock.
        self._channel = wire.Channel(address)
        self._lock = threading.Lock()

    def ask(self, action: Mapping[str, Any] | None, node: Node | None = None, **fields: Any) -> dict[str, Any]:
        """Makes a call that gives no blocks, and returns its reply."""
        frames = self.call(action, node, **fields)
        try:
            while True:
                next(frames)
        except StopIteration as end:
            reply: dict[str, Any] = end.value
            return reply

    def engine(self) -> str:
        """Returns the name of the session's engine, which a script may switch."""
        return str(self.ask({"kind": "context"})["engine"])

    def call(
        self,
        action: Mapping[str, Any] | None,
        node: Node | None = None,
        content: Iterable[wire.Frame] | None = None,
        **fields: Any,
    ) -> Generator[wire.Frame, None, dict[str, Any]]:
        """Has an action done on a node, which is sent with whatever the server lacks of its lineage.

        It yields the blocks, and returns the reply. Closing it stops the action's jobs.
        """
        if self.closed:
            raise errors.named("PySparkException", STOPPED)
        if node:
            self.sharing.before_functions()
        request: dict[str, Any] = {"python": PYTHON_VERSION, **fields}
        if action:
            request["action"] = {**action, "node": node.id} if node else action
            if isinstance(action.get("name"), Site):
                request["action"] = {**request["action"], "source": action["name"].source}
        with self._lock:
            nodes = node.lineage(lambda each: each.sent) if node else []
            frames = [frame for each in nodes for frame in each.offer()]
            request["nodes"] = [each.spec for each in nodes]
            request["persist"] = [each.persistence() for each in nodes if each.level] + fields.get("persist", [])
            request["release"] = [self.released.popleft() for _ in range(len(self.released))]
        frames.insert(0, (wire.JSON, json.dumps(request).encode()))
        runs_jobs = node and action and action["kind"] != "describe"
        reply: dict[str, Any] = {}
        with self.sharing.accumulating(lambda: "updates" in reply) if runs_jobs else contextlib.nullcontext():
            reply = yield from self._exchange(itertools.chain(frames, content) if content else frames)
        with self._lock:
            for each in nodes:
                each.acknowledge()
        return reply

    def _exchange(self, request: Iterable[wire.Frame]) -> Generator[wire.Frame, None, dict[str, Any]]:
        import grpc  # type: ignore[import-untyped]

        reply: dict[str, Any] = {}
        error = ""
        messages = None
        try:
            with ctrl_c_deferred():  # A call that gRPC has begun, and hasn't yet returned, couldn't be cancelled.
                messages = self._channel.start(request)
            with self.jobs.running(messages.cancel):
                for tag, body in wire.frames_of(messages):
                    if tag == wire.JSON:
                        reply = json.loads(body)
                    elif tag == wire.ERROR:
                        error = body.decode()
                    else:
                        yield tag, body
        except grpc.RpcError as failure:
            raise errors.of_status(failure, error or self._explain(failure.code().name, failure.details())) from None
        finally:
            if messages is not None:
                messages.cancel()  # This is for Ctrl-C, and does nothing to a call that has ended.
        return reply

    def _explain(self, code: str, details: str) -> str:
        explanations = {
            "CANCELLED": STOPPED if self.closed else "the job was cancelled",
            "UNAVAILABLE": f"the server at {self.address.endpoint} can't be reached: {details}",
            "UNIMPLEMENTED": f"the server at {self.address.endpoint} has no RDDs: start one with `tandem connect`",
        }
        return explanations.get(code, details)

    def close(self) -> None:
        self.closed = True
        self.sharing.close()
        self._channel.close()
