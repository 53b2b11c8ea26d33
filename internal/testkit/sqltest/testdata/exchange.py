"""Trades files with tandem: python exchange.py FOLDER QUERY

Spark checks the Parquet table that tandem wrote in FOLDER/ours, and writes the query's rows in
each format in FOLDER/theirs.
"""

import runpy
import sys
from pathlib import Path

folder, query = sys.argv[1:]
spark = runpy.run_path(str(Path(__file__).parents[1] / "record.py"))["start"]()
spark.conf.set("spark.sql.session.timeZone", "America/New_York")
rows = spark.sql(query).coalesce(1)

ours = spark.read.parquet(f"{folder}/ours/parquet")
assert ours.schema.simpleString() == rows.schema.simpleString(), ours.schema.simpleString()
assert ours.exceptAll(rows).union(rows.exceptAll(ours)).isEmpty(), ours.collect()
assert spark.read.parquet(f"{folder}/ours/empty").schema == ours.schema

for name in ("parquet", "csv", "json"):
    rows.write.format(name).partitionBy("p").save(f"{folder}/theirs/{name}")

spark.conf.set("spark.sql.session.timeZone", "UTC")
spark.conf.set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY")
spark.conf.set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY")
rows.write.partitionBy("p").parquet(f"{folder}/theirs/legacy")
