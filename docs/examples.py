"""Runs the `sh` and `python` examples of the docs: python -m docs.examples [PAGE...]

Each page runs in a new folder that holds a demo, beside the real data. Blocks marked `console`
need a network, a cluster or the reader's own files, or build the checkout,
and are left out.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page: Path, *kinds: str) -> list[tuple[str, str]]:
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [(kind, text) for kind, text in found if kind in kinds and "# untested" not in text]


def run(pages: list[Path], scratch: Path) -> int:
    """Returns how many blocks failed."""
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    (scratch / "shared").symlink_to(ROOT.parent / "shared")
    subprocess.run(["spliceql", "demo"], cwd=scratch, check=True, capture_output=True)
    failed = 0
    for page in pages:
        folder = scratch / page.stem
        for kind, text in blocks(page, "sh", "python"):
            if not folder.exists():
                shutil.copytree(scratch / "demo", folder / "demo")
            runner = ["bash", "-eo", "pipefail"] if kind == "sh" else [sys.executable]
            print(f"\n===== {page.name}\n{text}", flush=True)
            if subprocess.run([*runner, "-c", text], cwd=folder).returncode:
                print(f"===== FAILED in {page.name}", flush=True)
                failed += 1
    return failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(run([Path(name) for name in sys.argv[1:]] or PAGES, Path(temporary)))
