"""Writes a real Spark's answers into the cases of reading: python record.py reads.jsonl

A case has a format and files, and may have options and a schema. Its answer is the table's
columns and then its rows in order of their text, or else the class of an error.
"""

import json
import sys
import tempfile
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


def answer(spark: SparkSession, case: dict) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in case["files"].items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(text.encode())
        reader = spark.read.format(case["format"]).options(**case.get("options", {}))
        try:
            frame = (reader.schema(case["schema"]) if "schema" in case else reader).load(folder)
            rows = frame.select([frame[i].cast("string") for i in range(len(frame.columns))]).collect()
        except PySparkException as error:
            return [f"error {error.getCondition()}"]
    columns = frame._jdf.schema().catalogString().removeprefix("struct<").removesuffix(">")
    return [columns, *sorted("|".join("<nil>" if value is None else value for value in row) for row in rows)]


def record(spark: SparkSession, path: Path) -> None:
    cases = [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]
    lines = [json.dumps(case | {"answer": answer(spark, case)}, ensure_ascii=False) + "\n" for case in cases]
    path.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    builder = SparkSession.builder.master("local[1]").config("spark.driver.host", "127.0.0.1")
    record(builder.config("spark.sql.session.timeZone", "UTC").getOrCreate(), Path(sys.argv[1]))
