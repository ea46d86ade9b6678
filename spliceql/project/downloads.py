"""Fetches public references into the user's cache."""

import shutil
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from spliceql.errors import SpliceqlError

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["download", "references"]


def references() -> "pd.DataFrame":
    """What `download` can fetch, and whether the cache has it. This uses no network."""
    import pandas as pd

    from spliceql.etl.references import REFERENCES, is_cached

    rows = [
        (name, " ".join(f"--{key}" for key in r.urls), all(map(is_cached, r.all_urls)), r.about)
        for name, r in REFERENCES.items()
    ]
    return pd.DataFrame(rows, columns=["name", "serves", "cached", "about"])


def download(*names: str, dry_run: bool = False) -> list[Path]:
    """Fetch references that the cache lacks, showing sizes first. Returns their files' paths."""
    from rich.console import Console
    from rich.filesize import decimal
    from rich.progress import DownloadColumn, Progress

    from spliceql.etl.references import cached_path, fetch, is_intact, reference, remote_size

    urls = list(dict.fromkeys(url for name in names for url in reference(name).all_urls))
    sizes = {url: remote_size(url) for url in urls if not is_intact(url)}
    for url, size in sizes.items():
        print(
            f"{decimal(size) if size else 'unknown':>10}  {cached_path(url).name}", file=sys.stderr
        )
    if sizes:
        total, cache = sum(filter(None, sizes.values())), cached_path(urls[0]).parent
        print(f"{decimal(total):>10}  to fetch into {cache}", file=sys.stderr)
        cache.mkdir(parents=True, exist_ok=True)
        if total > (free := shutil.disk_usage(cache).free):
            raise SpliceqlError(
                f"{cache} has {decimal(free)} free, and these files need {decimal(total)}. "
                "Make room, or set SPLICEQL_CACHE to another folder."
            )
    if dry_run:
        return []
    columns = *Progress.get_default_columns(), DownloadColumn()
    with Progress(*columns, console=Console(stderr=True), disable=not sizes) as progress:
        for url, size in sizes.items():
            task = progress.add_task(cached_path(url).name[:40], total=size)
            fetch(url, partial(progress.advance, task))
    return [cached_path(url) for url in urls]
