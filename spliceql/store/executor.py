"""Where tasks run: on this machine's threads, or on a dask.distributed cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from spliceql.errors import SpliceqlError

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    executor: Executor
    slots: int
    """How many tasks can run at once."""

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Results in the items' order, with few enough under way that memory stays flat."""
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(self.executor.submit(function, item))
            if len(running) > self.slots:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def workers(jobs: int, scheduler: str | None = None) -> Iterator[Workers]:
    """Threads serve locally, because DuckDB, libdeflate and the kernels all release the GIL."""
    if scheduler is None:
        pool = ThreadPoolExecutor(jobs)
        try:
            yield Workers(pool, jobs)
        except KeyboardInterrupt:
            pool.shutdown(wait=False, cancel_futures=True)
            raise
        except BaseException:
            pool.shutdown(cancel_futures=True)
            raise
        pool.shutdown()
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise SpliceqlError(
            "--scheduler needs dask.distributed. Install spliceql with its extra `cluster`."
        ) from error
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SpliceqlError(
            f"No dask scheduler answers at {scheduler} ({error}). Start `dask scheduler`, and "
            "give the address that it prints."
        ) from error
    with client:
        # Workers may still be queueing for their nodes, so never hold back fewer than `jobs`.
        slots = max(jobs, 2 * sum(client.nthreads().values()))
        yield Workers(client.get_executor(pure=False), slots)
