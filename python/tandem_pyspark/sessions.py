"""What tandem changes in the client's SparkSession, once a script has imported that."""

import json
import sys
from typing import Any

from pyspark.sql.connect.client import ChannelBuilder
from pyspark.sql.connect.plan import CachedRemoteRelation
from pyspark.sql.connect.session import SparkSession

from tandem_pyspark import builder, names
from tandem_pyspark.callers import caller
from tandem_pyspark.rdd import dataframes
from tandem_pyspark.shared import client


def adapt() -> None:
    share_with_context()
    dataframes.adapt()
    client.adapt()
    send_callers()
    close_only_once()
    leave_checkpoints_at_exit()


def share_with_context() -> None:
    """Gives a session a SparkContext, which stops when it does, and gives a context a session when PySpark wants one."""
    stop, active = SparkSession.stop, SparkSession.active

    def stop_with_context(session: SparkSession) -> None:
        stop(session)
        if "_tandem_context" in vars(session):
            session._tandem_context._connection.close()

    session_class: Any = SparkSession
    session_class.sparkContext = session_class._sc = property(lambda session: names.find("SparkContext")._of(session))
    session_class.stop = stop_with_context
    session_class.active = staticmethod(lambda: builder.current_session() or active())


def send_callers() -> None:
    """Has each request say which line of the script made it, for the job tracker's pages."""
    metadata = ChannelBuilder.metadata

    def metadata_with_caller(channel: ChannelBuilder) -> list[tuple[str, Any]]:
        return [*metadata(channel), ("tandem-caller-bin", json.dumps(caller()._asdict()).encode())]

    ChannelBuilder.metadata = metadata_with_caller  # type: ignore[method-assign,assignment]


def close_only_once() -> None:
    """Client 4.1 closes a stopped session again when it is collected, which can deadlock a later one's call."""
    close = SparkSession.__del__

    def close_unless_stopped(session: SparkSession) -> None:
        if not getattr(session, "is_stopped", True):
            close(session)

    SparkSession.__del__ = close_unless_stopped  # type: ignore[method-assign]


def leave_checkpoints_at_exit() -> None:
    """A call with a token needs a new thread, for which a Python that is exiting would wait for ever."""
    release = CachedRemoteRelation.__del__

    def release_unless_exiting(checkpoint: CachedRemoteRelation) -> None:
        if not sys.is_finalizing():
            release(checkpoint)

    CachedRemoteRelation.__del__ = release_unless_exiting  # type: ignore[method-assign]
