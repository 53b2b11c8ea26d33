"""Makes TPC-H's tables at a scale, and prints its queries with DuckDB's answers: prepare.py DIR SCALE"""

import json
import subprocess
import sys
from pathlib import Path

import duckdb
import duckdb_extension_tpch


def prepare(folder: Path, scale: str) -> list[dict[str, object]]:
    generator = Path(sys.executable).with_name("tpchgen-cli")
    subprocess.run([generator, "parquet", "--scale-factor", scale, "--output-dir", folder], check=True, stdout=sys.stderr)
    judge = duckdb.connect(config={"autoinstall_known_extensions": False})
    judge.load_extension(str(next(Path(duckdb_extension_tpch.__file__).parent.rglob("*.duckdb_extension"))))
    for table in folder.glob("*.parquet"):
        judge.read_parquet(str(table)).create_view(table.stem)
    return [
        {"text": text, "rows": judge.sql(text).fetchall()}
        for (text,) in judge.sql("SELECT query FROM tpch_queries() ORDER BY query_nr").fetchall()
    ]


if __name__ == "__main__":
    # Decimals and dates become strings, so only a float is a number with a fraction.
    json.dump(prepare(Path(sys.argv[1]), sys.argv[2]), sys.stdout, default=str)
