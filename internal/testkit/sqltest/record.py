"""Writes a real Spark's answers into transcripts: python record.py testdata/*.sql

A transcript is statements, each ending in a semicolon at the end of a line. A statement's
answer follows it, in lines that start with "-->".
"""

import re
import sys
from pathlib import Path

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


def start() -> SparkSession:
    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.adaptive.enabled", "false")
        .config("spark.sql.debug.maxToStringFields", "1000")
        .config("spark.sql.codegen.wholeStage", "false")
        .config("spark.sql.datetime.java8API.enabled", "true")
        .config("spark.sql.session.timeZone", "UTC")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("OFF")
    return spark


def is_ordered(statement: str) -> bool:
    """Reports whether the statement has an ORDER BY outside all parentheses."""
    nested = 1
    while nested:
        statement, nested = re.subn(r"\([^()]*\)", "", statement)
    return re.search(r"(?i)\border\s+by\b", statement) is not None


def answer(spark: SparkSession, statement: str) -> list[str]:
    """Returns the columns and then the rows, or the error's class."""
    try:
        frame = spark.sql(statement)._jdf
        hive = spark._jvm.org.apache.spark.sql.execution.HiveResult
        lines = hive.hiveResultString(frame.queryExecution().executedPlan())
    except PySparkException as error:
        return [f"error {error.getCondition()}"]
    except Py4JJavaError:
        return ["error INTERNAL_ERROR"]
    columns = frame.schema().catalogString().removeprefix("struct<").removesuffix(">")
    if not columns or re.match(r"(?i)\s*set\b", statement):
        return []
    rows = [lines.apply(i).replace("\n", "\\n").replace("\r", "\\r") for i in range(lines.size())]
    columns = columns.replace("\n", "\\n").replace("\r", "\\r")
    return [columns + " (in order)", *rows] if is_ordered(statement) else [columns, *sorted(rows)]


def record(spark: SparkSession, transcript: str) -> str:
    """Returns the transcript with Spark's answers in place of those that it had."""
    session = spark.newSession()
    SparkSession._get_j_spark_session_class(spark._jvm).setActiveSession(session._jsparkSession)
    recorded: list[str] = []
    statement: list[str] = []
    for line in transcript.removesuffix("\n").split("\n"):
        if line.startswith("-->"):
            continue
        recorded.append(line)
        if line.startswith("--"):
            continue
        statement.append(line)
        if line.endswith(";"):
            recorded += [f"--> {text}" for text in answer(session, "\n".join(statement)[:-1])]
            statement = []
    return "\n".join(recorded) + "\n"


if __name__ == "__main__":
    judge = start()
    for name in sys.argv[1:]:
        Path(name).write_text(record(judge, Path(name).read_text("utf-8")), "utf-8")
