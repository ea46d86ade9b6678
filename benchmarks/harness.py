"""Times whole processes. Each benchmark module has `run(bench)` and prints one row per command."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT.parent / "shared" / "data"
STUDY = {
    "genome": "genome.fa.gz",
    "annotation": "genes.gtf.gz",
    "samples": "samples.tsv",
    "psi": "psi.tsv.gz",
    "expression": "expression.tsv.gz",
    "variants": "hapmap_ceu.vcf.gz",
    "gwas": "gwas_catalog.tsv.gz",
    "panel": "hapmap_ceu.vcf.gz",
}
SPLICEQL = (sys.executable, "-m", "spliceql")


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float
    peak_mb: float
    output: str


@dataclass(frozen=True)
class Bench:
    work: Path
    scale: float = 1.0
    """Multiplies the size of generated inputs."""

    def size(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    def generated(self, name: str, write: Callable[[Path], object]) -> Path:
        """A folder of inputs that write(folder) fills once; later runs reuse it."""
        folder = self.work / f"{name}-x{self.scale:g}"
        if not (folder / ".done").exists():
            write(self.empty(folder.name))
            (folder / ".done").touch()
        return folder

    def empty(self, name: str) -> Path:
        folder = self.work / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def quietly(self, *command: object) -> Timing:
        """Run a command that must succeed."""
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            # A child starts with its parent's peak memory, so a small process does the measuring.
            measure = [sys.executable, "-I", "-S", __file__, *map(str, command)]
            done = subprocess.run(measure, stdout=output, stderr=errors, cwd=ROOT)
            output.seek(0)
            errors.seek(0)
            *said, figures = errors.read().splitlines()
            if done.returncode:
                raise RuntimeError("\n".join([f"{command} failed:", *said[-20:], figures]))
            wall, cpu, peak_mb = map(float, figures.split())
            return Timing(wall, cpu, peak_mb, output.read(1 << 20))

    def time(self, label: str, *command: object, repeats: int = 1) -> Timing:
        """Run a command and print its row: of several runs, the one with the median wall time."""
        runs = sorted((self.quietly(*command) for _ in range(repeats)), key=lambda run: run.wall)
        run = runs[len(runs) // 2]
        print(f"| {label} | {run.wall:.2f} | {run.cpu:.2f} | {run.peak_mb:,.0f} |", flush=True)
        return run

    def say(self, text: str) -> None:
        """A row for a figure that follows from others, such as a ratio."""
        print(f"| {text} | | | |", flush=True)


if __name__ == "__main__":
    started = time.perf_counter()
    _, code, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
    wall_time, cpu_time = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    print(f"\n{wall_time} {cpu_time} {usage.ru_maxrss / 1024}", file=sys.stderr)
    sys.exit(bool(code))
