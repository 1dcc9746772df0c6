"""Running the breeding kernel, on several cores where that pays."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numba
import numpy as np

from ..jit import await_result
from .kernels.arrays import WORK, Workspace, new_workspace
from .kernels.breeding import IMPROVE, breed
from .task import Task

_MAX_THREADS = 8
#: Quicker jobs than this are not worth waking a thread for.
_SHARING_SECONDS = 6e-5
#: Room for a formula to double, and for what one step adds.
_SLACK = 80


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


class Crew:
    """One fit's threads and their memory. A job's result does not depend on who runs it."""

    def __init__(self, poll: Callable[[], None]) -> None:
        self._poll = poll
        self._n_threads = min(numba.config.NUMBA_NUM_THREADS, _MAX_THREADS)  # type: ignore[attr-defined]
        self._pool = ThreadPoolExecutor(self._n_threads, "deeprules-search")
        self._workspaces: dict[tuple[int, int], Workspace] = {}
        self._stopped = False
        self._job_seconds = 0.0

    def __enter__(self) -> "Crew":
        return self

    def __exit__(self, *_: Any) -> None:
        self._stopped = True
        self._pool.shutdown()

    def workspace(self, task: Task, thread: int = 0) -> Workspace:
        """A thread's memory. Thread 0's holds the sets of the tree that `run` last returned."""
        n_conditions, n_words = task.rows.by_condition.shape
        n_nodes = 4 * task.rules.max_size + _SLACK
        work = self._workspaces.get((thread, n_words))
        if work is None or len(work.tree) < n_nodes or len(work.counts) != n_conditions:
            work = new_workspace(n_nodes, n_words, n_conditions, work)
            self._workspaces[thread, n_words] = work
        return work

    def run(self, task: Task, job: Job, thread: int = 0) -> Individual:
        work = self.workspace(task, thread)
        operation, tree, donor, seed = job
        spent = 0
        while True:
            if thread == 0:
                self._poll()
            n_nodes, errors, price, covered, size, depth, finished = breed(
                *task, work, tree, tree if donor is None else donor, operation, seed
            )
            tree = work.tree[:n_nodes].copy()
            spent += int(work.state[WORK])
            if finished or self._stopped:
                return Individual(errors + price, errors, price, covered, size, depth, spent, tree)
            operation = min(operation, IMPROVE)

    def run_all(self, tasks: Sequence[Task], jobs: Sequence[Job]) -> list[Individual]:
        """Run each job on its task."""
        results: dict[int, Individual] = {}

        def take(waiting: Iterator[int], thread: int) -> int:
            taken = 0
            for index in waiting:
                if not self._stopped:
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
