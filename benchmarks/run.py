"""Time percorrect through the window and the command line, beside its peers, and print Markdown tables.

Linux only. Needs Debian's xvfb, xauth, time, libreoffice-calc and python3-uno.
"""

import argparse
import json
import os
import platform
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import inputs
import numpy as np

HERE, PROGRAMS = Path(__file__).resolve().parent, Path(sys.executable).parent


class Run:
    def __init__(self, folder: Path, seed: int, quick: bool) -> None:
        self.folder, self.random, self.quick = folder, np.random.default_rng(seed), quick
        self.board, self.log = cache(self._board), cache(self._log)
        self.halves, self.newer, self.benchmarks = cache(self._halves), cache(self._newer), cache(self._benchmarks)

    def _board(self, models: int, ending: str = "csv") -> Path:
        inputs.write_board(path := self.folder / f"{models:,} models.{ending}", models, self.random)
        return path

    def _log(self, rows: int, ending: str = "csv", models: int = 10, repeats: int = 4, *, form=None) -> Path:
        """`form` is one of the functions in `inputs` that make a log less tidy."""
        table, name = inputs.attempts(rows, models, repeats, self.random), f"{rows:,} attempts"
        if form:
            table, name = form(table, self.random), f"{name} {form.__name__.replace('_', ' ')}"
        inputs.write_attempts(path := self.folder / f"{name}.{ending}", table)
        return path

    def _halves(self, models: int) -> dict[str, Path]:
        return inputs.write_halves(self.folder, models, self.random)

    def _newer(self, models: int) -> Path:
        inputs.write_newer(path := self.folder / f"{models:,} newer.csv", models, self.random)
        return path

    def _benchmarks(self, models: int) -> Path:
        inputs.write_benchmarks(path := self.folder / f"{models:,} models, 3 benchmarks.csv", models, self.random)
        return path

    def large_logs(self) -> list[Path]:
        """Those that the engines are timed on too."""
        return [
            self.log(1_000_000),
            *([] if self.quick else [self.log(10_000_000)]),
            self.log(1_000_000, form=inputs.as_served),
            self.log(1_000_000, "jsonl"),
            *(self.log(100_000, ending, form=inputs.with_prompts) for ending in ("jsonl", "csv")),
        ]

    def process(self, job: str, path: Path, *command: object, times: int = 5) -> None:
        """A whole process: the median of several runs, or one run if it is long."""
        found = []
        while len(found) < times and sum(seconds for seconds, _ in found) < 12:
            start = time.perf_counter()
            timed = ["/usr/bin/time", "-f", "%M", *map(str, command)]
            done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
            assert not done.returncode, done.stderr
            found.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1000))
        seconds, peak = sorted(found)[len(found) // 2]
        row(path, job=job, seconds=seconds, peak=peak)

    def rank(self, path: Path, *options: object, job: str = "rank") -> None:
        self.process(job, path, PROGRAMS / "percorrect", "rank", path, "--wrong-cost", "1", *options)

    def window(self, job: str, path: Path, *others: Path) -> None:
        with tempfile.TemporaryDirectory() as home:
            settings = {"XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home, "QT_QPA_PLATFORM": "xcb"}
            given = {"LAUNCHED": str(time.time()), "MOST_EXPORTED": "1000" if self.quick else "100000"}
            command = [sys.executable, HERE / "window.py", job, path, *others]
            printed = subprocess.check_output(command, env=os.environ | settings | given, text=True)
        for line in printed.splitlines():
            row(path, **json.loads(line))

    def calc(self, job: str, path: Path) -> None:
        found = json.loads(subprocess.check_output(["/usr/bin/python3", HERE / "calc.py", job, path], timeout=600))
        row(path, job="Calc: open" if job == "open" else "Calc: recalculate and sort", seconds=found["seconds"])
        if "from_launch" in found:
            row(path, job="Calc: start and open", seconds=found["from_launch"])

    def through_the_window(self) -> None:
        self.window("start", self.board(100))
        self.window("plan", self.benchmarks(100))
        self.window("paste", self.board(69, "html"))
        self.window("paste", self.board(10_000))
        for models in (100, 1_000, 10_000, 100_000):
            self.window("work", self.board(models))
        self.window("open", self.board(100_000, "xlsx"))
        self.window("chains", self.log(12_500, "csv", 25, 1))
        for rows in (10_000, 1_000_000):
            self.window("work", self.log(rows))
        self.window("sheets", self.log(1_000_000))
        self.window("blocks", self.log(1_000_000))
        self.window("blocks", self.board(100_000))
        inputs.write_wide(wide := self.folder / "100 models, 1,500 columns.csv", 100, 1_500, self.random)
        self.window("wide", wide)
        for models in (100, 10_000):
            halves = self.halves(models)
            self.window("join", halves["scores"], halves["costs"])
            self.window("join", halves["scores"], halves["prices"])
            self.window("estimate", halves["scores and prices"])
            self.window("update", self.board(models), self.newer(models))
        for log in self.large_logs()[1:]:
            self.window("open", log)
        if not self.quick:
            self.window("drag", self.board(100))

    def on_the_command_line(self) -> None:
        for models in (100, 10_000, 100_000):
            self.rank(self.board(models), "--format", "json")
        self.rank(self.board(100), "-o", self.folder / "out.xlsx", job="rank and export")
        self.rank(self.board(10_000, "xlsx"))
        self.rank(self.board(100_000, "xlsx"))
        self.rank(self.log(12_500, "csv", 25, 1), "--find-chains", job="rank and find chains")
        for rows in (10_000, 100_000):
            self.rank(self.log(rows), "--format", "json")
        self.rank(self.log(100_000, "jsonl"))
        self.rank(self.log(1_000_000), "-o", self.folder / "out.percorrect", job="rank and save")
        inputs.write_calculated(calculated := self.folder / "1,000,000 attempts.percorrect", self.log(1_000_000))
        self.rank(calculated, job="rank by a calculated column")
        for models in (100, 10_000):
            self.features(models)

    def features(self, models: int) -> None:
        halves, saved = self.halves(models), self.folder / f"{models:,} models.percorrect"
        self.rank(halves["scores"], halves["costs"], job="join costs")
        self.rank(halves["scores"], halves["prices"], "--tokens", "2000,500", job="join prices")
        self.rank(halves["scores and prices"], "--tokens", "2000,500", job="estimate")
        self.rank(self.board(models), "-o", saved, job="rank and save")
        self.rank(saved, "--update", self.newer(models), job="update")
        self.rank(self.benchmarks(models), "--mix", "a=50", "--mix", "b=30", "--mix", "c=20", job="mix")
        teams = [word for n in range(10) for word in ("--workload", f"Team {n}={10_000 * (n + 1)}@{0.1 * 2**n}")]
        command = (PROGRAMS / "percorrect", "rank", self.board(models), *teams, "--budget", "1e6")
        self.process("plan ten workloads", self.board(models), *command)
        self.rank(self.board(models), "-o", self.folder / "out.pdf", job="rank and write a PDF")

    def beside_the_engines(self) -> None:
        for log in self.large_logs():
            self.rank(log, "--format", "json", "--no-reprice")
            for engine in ("DuckDB", "Polars", "pandas"):
                self.process(f"{engine}: group by model", log, sys.executable, HERE / "group_by.py", engine, log)

    def peers(self) -> None:
        self.calc("open", self.board(100))
        self.calc("slider", self.board(10_000))
        self.calc("open", self.board(100_000, "xlsx"))
        if not self.quick:
            self.calc("open", self.log(1_000_000))
            inputs.write_for_cpt(self.folder, inputs.attempts(10_000, 10, 4, self.random))
            given = ("--log", self.folder / "cpt-log.jsonl", "--prices", self.folder / "cpt-prices.json")
            self.process("cpt report", self.log(10_000, "jsonl"), PROGRAMS / "cpt", "report", *given, "--seed", "1")


def row(path: Path, job: str, seconds=None, p99=None, freeze=None, peak=None, megabytes=None) -> None:
    def written(time):
        return "" if time is None else f"{time:.2f} s" if time >= 1 else f"{time * 1000:.{int(time < 0.02)}f} ms"

    took = written(seconds) + (f" (p99 {written(p99)})" if p99 else "") if megabytes is None else f"{megabytes:+.1f} MB"
    print(f"| {path.name} | {job} | {took} | {written(freeze)} | {f'{peak:,.0f} MB' if peak else ''} |", flush=True)


def main() -> None:
    parts = {
        "window": Run.through_the_window,
        "command": Run.on_the_command_line,
        "engines": Run.beside_the_engines,
        "peers": Run.peers,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    parser.add_argument("--quick", action="store_true", help="leave out the jobs that take many seconds")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: a new one")
    given = parser.parse_args()
    if missing := [name for name in ("xvfb-run", "/usr/bin/time", "soffice") if not shutil.which(name)]:
        parser.error(f"{', '.join(missing)} not found: apt install xvfb xauth time libreoffice-calc python3-uno")
    if not os.environ.get("UNDER_XVFB"):
        command = ["xvfb-run", "-a", "-s", "-screen 0 1600x900x24", sys.executable, *sys.argv]
        os.execvpe(command[0], command, os.environ | {"UNDER_XVFB": "1"})
    # An installed program has its bytecode cached.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    subprocess.run([sys.executable, "-m", "compileall", "-q", HERE.parent / "desktop"], check=True)
    print(f"Seed {given.seed}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as folder:
        run = Run(Path(folder), given.seed, given.quick)
        for name in given.parts or parts:
            print(
                f"\n### {name.title()}\n\n| input | job | time | longest freeze | peak memory |\n|---|---|--:|--:|--:|"
            )
            parts[name](run)


if __name__ == "__main__":
    main()
