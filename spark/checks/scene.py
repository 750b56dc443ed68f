"""What the checks share: a made-up table, the command, and the cluster's executors."""

import contextlib
import csv
import os
import random
import signal
import subprocess
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BITS = [f"bit{number}" for number in range(24)]
COLUMNS = ["id", "size", "age", "colour", "member", "day", "seen at", *BITS]


def write_table(file: Path, rows: int, seed: int, gaps: float = 0) -> None:
    """Three clusters that are far enough apart to be modes. Some rows repeat the one before."""
    chance = random.Random(seed)
    with file.open("w", newline="") as out:
        table = csv.writer(out)
        table.writerow(COLUMNS)
        cells: list[object] = []
        for row in range(rows):
            if row % 20 != 19:
                cells = ["" if chance.random() < gaps else cell for cell in _cells(chance)]
            table.writerow([row, *cells])


def _cells(chance: random.Random) -> list[object]:
    cluster = chance.choice([0, 0, 0, 1, 1, 2])
    moment = datetime(2024, 1, 1) + timedelta(days=15 * cluster, seconds=chance.randrange(10**6))
    return [
        round(chance.gauss(3 * cluster, 1), 2),
        chance.randrange(20, 40) + 15 * cluster,
        ["red", "green", "blue", "grey"][cluster + chance.randrange(2)],
        chance.random() < 0.2 + 0.3 * cluster,
        f"{moment:%Y-%m-%d}",
        f"{moment:%Y-%m-%d %H:%M:%S}",
        *(int((bit % 3 == cluster) != (chance.random() < 0.03)) for bit in range(len(BITS))),
    ]


def dbm(*arguments: object) -> str:
    """Runs the command on the CPU, and returns what it prints."""
    words = [str(ROOT / "dbm"), *map(str, arguments), "--backend", "cpu", "--quiet"]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def await_that(condition: Callable[[], list[int]], what: str) -> list[int]:
    """The first list that is not empty."""
    deadline = time.monotonic() + 300
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain until {what}.")
        time.sleep(0.05)
    return found


def executors() -> list[int]:
    """The executors that this cluster's workers have started."""
    workers = ",".join(os.environ["SPARK_WORKER_PIDS"].split())
    search = ["pgrep", "--parent", workers, "--full", "ExecutorBackend"]
    listed = subprocess.run(search, stdout=subprocess.PIPE, text=True)
    return [int(pid) for pid in listed.stdout.split()]


def open_files(pid: int) -> set[str]:
    files = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):  # It has just been closed.
            files.add(os.readlink(descriptor))
    return files


def kill(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
