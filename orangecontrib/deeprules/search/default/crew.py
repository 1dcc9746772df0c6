"""Running the breeding kernel, on several cores where that pays."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any, NamedTuple

import numba
import numpy as np

from ..jit import await_result
from .kernels.arrays import MAX_VOTERS, WORK, Workspace, new_workspace
from .kernels.breeding import IMPROVE, breed
from .training import Task

_MAX_THREADS = 8
#: Quicker jobs than this are not worth waking a thread for.
_SHARING_SECONDS = 6e-5


class Job(NamedTuple):
    operation: int
    parent: np.ndarray
    donor: np.ndarray | None = None
    seed: int = 0


class Individual(NamedTuple):
    #: Description length in bits: the sum of the next two.
    cost: float
    errors: float
    price: float
    #: The tally of the rows that it covers.
    covered: int
    size: int
    depth: int
    #: The words that were read to make it.
    work: int
    tree: np.ndarray

    @property
    def is_nearly_exact(self) -> bool:
        """Whether its errors take fewer bits than it does itself."""
        return self.errors < self.price


def run(task: Task, job: Job, work: Workspace, poll: Callable[[], None]) -> Individual:
    """Do a job. Afterwards `work.sets` are those of the individual's nodes."""
    operation, tree, donor, seed = job
    spent, finished = 0, False
    while not finished:
        poll()
        n_nodes, errors, price, covered, size, depth, finished = breed(
            *task, work, tree, tree if donor is None else donor, operation, seed
        )
        tree = work.tree[:n_nodes].copy()
        spent += work.state.item(WORK)
        operation = min(operation, IMPROVE)
    return Individual(errors + price, errors, price, covered, size, depth, spent, tree)


class Crew:
    """Threads and their memory, for tasks on one table. No result depends on who ran the job."""

    def __init__(self, max_size: int, poll: Callable[[], None]) -> None:
        # A tree has fewer gates than conditions, and may double before it is pruned.
        self._n_nodes = 4 * max_size + 2 * MAX_VOTERS
        self._poll = poll
        self._n_threads = min(numba.config.NUMBA_NUM_THREADS, _MAX_THREADS)  # type: ignore[attr-defined]
        self._pool = ThreadPoolExecutor(self._n_threads, "deeprules-search")
        self._workspaces: dict[int, Workspace] = {}
        self._stopped = False
        self._job_seconds = 0.0

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *_: Any) -> None:
        self._stopped = True
        self._pool.shutdown()

    def run(self, task: Task, job: Job, thread: int = 0) -> Individual:
        """Thread 0 is the caller's."""
        if thread not in self._workspaces:
            shape = self._n_nodes, len(task.rows.present), task.prices.shape[-1]
            self._workspaces[thread] = new_workspace(*shape)
        return run(task, job, self._workspaces[thread], self._obey_stop if thread else self._poll)

    def run_all(self, tasks: Sequence[Task], jobs: Sequence[Job]) -> list[Individual]:
        """Run each job on its task."""
        results: dict[int, Individual] = {}

        def take(waiting: Iterator[int], thread: int) -> int:
            taken = 0
            for index in waiting:
                results[index] = self.run(tasks[index], jobs[index], thread)
                taken += 1
            return taken

        waiting = iter(range(len(jobs)))
        n_threads = min(self._n_threads, len(jobs)) if self._job_seconds > _SHARING_SECONDS else 1
        others = [self._pool.submit(take, waiting, thread) for thread in range(1, n_threads)]
        start = time.perf_counter()
        if taken := take(waiting, 0):
            self._job_seconds = (time.perf_counter() - start) / taken
        for future in others:
            if not future.cancel():
                await_result(future, self._poll)
        return [results[index] for index in range(len(jobs))]

    def _obey_stop(self) -> None:
        if self._stopped:
            raise CancelledError
