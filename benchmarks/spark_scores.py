"""Times the scoring of a million rows, by the command and on Spark, with the same two cores.

python3 benchmarks/spark_scores.py [--rows N] [--layers N,N] [--repeats N]

Needs Linux, Maven and PySpark 4, whose scripts must be on the path. It builds both sides. Each
reads one Parquet file and writes each row's ID and score to another. Spark has two executors, each
of one core and 1 GB, which are new in each round. Start-up is what a side needs to score 1,000
rows: for the command that time is subtracted, and Spark does that job before its clock starts.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow
from pyarrow import parquet

ROOT = Path(__file__).resolve().parent.parent
VECTORS = "--add-modules=jdk.incubator.vector"


def write_table(file: Path, rows: int) -> None:
    """An ID and 20 columns of four kinds, which share three hidden causes."""
    random = np.random.default_rng(rows)
    loadings = np.random.default_rng(0).normal(size=(3, 20))
    values = (random.normal(size=(rows, 3)) @ loadings + random.normal(size=(rows, 20))).T
    columns = {"id": np.arange(rows)}
    for i in range(5):
        real, count, flag, label = values[4 * i : 4 * i + 4]
        columns[f"real{i}"] = real.clip(-4, 4).round(2)
        columns[f"count{i}"] = (50 + 10 * count).clip(0, 100).astype(int)
        columns[f"flag{i}"] = flag > 0.5
        columns[f"label{i}"] = np.array(["red", "green", "blue"])[np.digitize(label, [-1, 1])]
    parquet.write_table(pyarrow.table(columns), file, row_group_size=max(1, rows // 16))


def run(*words: object) -> None:
    subprocess.run([str(word) for word in words], check=True, stdout=sys.stderr)


def by_command(work: Path) -> list[float]:
    """Seconds on the clock, and of the processors."""

    def score(name: str) -> np.ndarray:
        files = [work / f"{name}.parquet", "--per-row", work / "command.parquet"]
        flags = ["--unnormalised", "--backend", "cpu", "--force", "--quiet"]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        start = time.perf_counter()
        run(ROOT / "dbm", "eval", work / "run", *files, *flags)
        clock = time.perf_counter() - start
        return np.array([clock, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before])

    start_up = score("few")
    return list(score("many") - start_up)


def by_spark(work: Path) -> list[float]:
    (jar,) = ROOT.glob("spark/target/deep-boltzmann-spark-*.jar")
    flags = ["--jars", jar, "--py-files", jar, "--executor-memory", "1g"]
    flags += ["--conf", f"spark.executor.extraJavaOptions={VECTORS}"]
    flags += [
        "--conf",
        "spark.scheduler.minRegisteredResourcesRatio=1",
        "--total-executor-cores",
        2,
    ]
    run(ROOT / "spark/cluster", "spark-submit", *flags, __file__, "--job", work)
    return json.loads((work / "seconds.json").read_text())


def job(work: Path) -> None:
    """What spark-submit runs."""
    from org.deepboltzmann.spark import DbmModel
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    model = DbmModel.fromFile(str(work / "run")).setParams(output="score")

    def score(*names: str) -> None:
        rows = spark.read.parquet(*(str(work / f"{name}.parquet") for name in names))
        scores = model.transform(rows).select("id", "score")
        scores.write.parquet(str(work / "spark"), mode="overwrite")

    score("few", "few")  # One for each executor.
    before, start = cluster_seconds(), time.perf_counter()
    score("many")
    seconds = [time.perf_counter() - start, cluster_seconds() - before]
    (work / "seconds.json").write_text(json.dumps(seconds))


def cluster_seconds() -> float:
    """The processor time, so far, of the driver's JVM and of the executors."""
    workers = ",".join(os.environ["SPARK_WORKER_PIDS"].split())
    executors = subprocess.check_output(["pgrep", "--parent", workers], text=True).split()
    ticks = 0
    for pid in [os.getppid(), *executors]:
        ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def require_same_scores(work: Path) -> None:
    ours, theirs = (
        parquet.read_table(work / n).sort_by("id") for n in ["command.parquet", "spark"]
    )
    np.testing.assert_array_equal(ours.column(0), theirs.column(0))
    np.testing.assert_array_equal(ours.column(1), theirs.column(1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--layers", default="100,50")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--job", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        job(options.job)
        return
    maven = ["mvn", "--batch-mode", "--quiet", "-Dmaven.test.skip", "-Dmaven.javadoc.skip"]
    run(*maven, "--file", ROOT, "install")
    run(*maven, "--file", ROOT / "spark", "package")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for name, rows in [("train", 2000), ("few", 1000), ("many", options.rows)]:
            write_table(work / f"{name}.parquet", rows)
        flags = ["--layers", options.layers, "--pretrain-epochs", 10, "--epochs", 0, "--quiet"]
        run(ROOT / "dbm", "train", work / "train.parquet", *flags, "--out", work / "run")
        rounds = [[*by_command(work), *by_spark(work)] for _ in range(options.repeats)]
        require_same_scores(work)
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print("| | Command | Spark | Ratio |\n|---|---|---|---|")
    for i, measure in enumerate(["Seconds", "CPU seconds"]):
        command, spark = medians[i], medians[i + 2]
        print(f"| {measure} | {command:.1f} | {spark:.1f} | {spark / command:.2f} |")


if __name__ == "__main__":
    main()
