"""A sweep through spark-submit ranks as the command does, though an executor is killed."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from pyarrow import csv, parquet
from scene import ROOT, await_that, dbm, executors, kill, open_files, write_table

CANDIDATES = ["--try", "--layers 6", "--try", "--layers 5,3"]
# Runs that are cheap to score and to report on, and that train for long enough to be caught at it.
SCHEDULE = ["--ignore-columns", "6,7,14-", "--recipe", "paper", "--pretrain-epochs", "5"]
FLAGS = [*CANDIDATES, *SCHEDULE, "--epochs", "300", "--seeds", "3", "--json"]


def finished(folder: Path) -> dict[Path, list[int]]:
    """For each run that has its score, when its files were written."""
    names = ["model.safetensors", "checkpoint.safetensors", "score.json"]
    return {
        score.parent: [(score.parent / name).stat().st_mtime_ns for name in names]
        for score in folder.glob("*/seed-*/score.json")
    }


def ranking(printed: str, folder: Path) -> list[dict]:
    runs = json.loads(printed)["runs"]
    return [run | {"folder": Path(run["folder"]).relative_to(folder)} for run in runs]


class Sweeps(unittest.TestCase):
    def test_a_killed_executor_changes_no_figure_and_repeats_no_finished_run(self) -> None:
        table, alone, spread = (Path(name).resolve() for name in ["t.parquet", "alone", "spread"])
        write_table(Path("t.csv"), 300, 1)
        # Parquet, since our library for it is not the version that Spark has.
        parquet.write_table(csv.read_csv("t.csv"), table)
        expected = ranking(dbm("sweep", table, *FLAGS, "--out", alone), alone)

        # As if an earlier sweep had got through the first seed.
        shutil.copytree(alone, spread, ignore=shutil.ignore_patterns("seed-[23]"))
        (jar,) = ROOT.glob("spark/target/deep-boltzmann-spark-*.jar")
        submit = ["spark-submit", str(jar), str(table), *FLAGS, "--out", str(spread)]
        with subprocess.Popen(submit, stdout=subprocess.PIPE, text=True) as sweep:
            try:
                busy = await_that(
                    lambda: (
                        self.training(spread) if sweep.poll() is None else self.fail("It ended.")
                    ),
                    "one run had finished and another was training",
                )
                kill(busy[0])
                before = finished(spread)
                printed, _ = sweep.communicate(timeout=300)
            finally:
                sweep.terminate()

        self.assertEqual(0, sweep.returncode)
        self.assertLess(len(before), 6)
        after = finished(spread)
        self.assertEqual(before, {run: after[run] for run in before})
        for run in before:
            if run.name == "seed-1":
                self.assertEqual(finished(alone)[alone / run.relative_to(spread)], after[run])
        self.assertEqual(6, len(expected))
        self.assertEqual(expected, ranking(printed, spread))

    @staticmethod
    def training(folder: Path) -> list[int]:
        """Once Spark has finished a run, the executors that hold the lock of another."""
        done = finished(folder)
        locks = {str(lock) for lock in folder.glob("*/seed-*/.lock") if lock.parent not in done}
        return [pid for pid in executors() if locks & open_files(pid)] if len(done) > 2 else []


if __name__ == "__main__":
    unittest.main()
