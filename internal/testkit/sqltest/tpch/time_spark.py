"""Prints the seconds that Spark takes for each query, the better of two passes: time_spark.py DIR QUERY..."""

import json
import os
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession


def time_queries(folder: Path, queries: list[str]) -> list[float]:
    spark = (
        SparkSession.builder.master("local[*]")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.driver.memory", "4g")
        .config("spark.sql.shuffle.partitions", str(os.cpu_count()))
        .getOrCreate()
    )
    for table in folder.glob("*.parquet"):
        spark.read.parquet(str(table)).createTempView(table.stem)

    def seconds(query: str) -> float:
        start = time.perf_counter()
        spark.sql(query).collect()
        return time.perf_counter() - start

    passes = [[seconds(query) for query in queries] for _ in range(2)]
    return [min(times) for times in zip(*passes)]


if __name__ == "__main__":
    json.dump(time_queries(Path(sys.argv[1]), sys.argv[2:]), sys.stdout)
