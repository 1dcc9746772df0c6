"""Running the breeding kernel, on several cores where that pays."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple

import joblib
import numba
import numpy as np

from ...jit import POLL_SECONDS
from ..kernels.arrays import (
    CLOSED,
    MAX_VOTERS,
    NODE,
    WAITING,
    JobBatch,
    Workspace,
    new_batch,
    new_workspace,
)
from ..kernels.breeding import CROSS, IMPROVE, breed
from ..training import Task

#: The most jobs at a time.
BATCH = 8
#: A batch's longest job takes about a quarter of its time. joblib knows of a container's quota.
_MAX_THREADS = min(4, joblib.cpu_count())
#: Jobs that read fewer words than this are not worth waking a thread for.
_SHARING_WORK = 20_000
#: NumPy copies nodes much faster as plain bytes than field by field.
_BYTES = np.dtype((np.void, NODE.itemsize))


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
    tree: np.ndarray
    #: The tally of the rows that it covers.
    covered: int
    size: int
    depth: int
    #: The words that were read to make it.
    work: int
    #: If not, it ran out of time, and PRUNE or IMPROVE goes on with it.
    is_finished: bool

    @property
    def is_nearly_exact(self) -> bool:
        """Whether its errors take fewer bits than it does itself."""
        return self.errors < self.price


class Runner:
    """Threads and their memory, for tasks on one table. No result depends on who ran the job."""

    def __init__(self, max_size: int, poll: Callable[[], None]) -> None:
        # A tree has fewer gates than conditions, and may double before it is pruned.
        self._n_nodes = 4 * max_size + 2 * MAX_VOTERS
        self._poll = poll
        self._n_threads = min(numba.config.NUMBA_NUM_THREADS, _MAX_THREADS)  # type: ignore[attr-defined]
        self._pool = ThreadPoolExecutor(self._n_threads, "deeprules-search")
        self._workspaces: dict[int, Workspace] = {}
        self._batch = new_batch(BATCH, self._n_nodes)
        self._task: Task | None = None
        self._others: dict[int, Future] = {}
        self._job_work = 0

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: Any) -> None:
        self._begin(None)
        self._pool.shutdown()

    @property
    def sets(self) -> np.ndarray:
        """The sets of rows of each node of the individual that `run` gave last."""
        return self._workspaces[0].sets

    def run(self, task: Task, job: Job) -> Individual:
        return self.run_all(task, [job])[0]

    def run_all(self, task: Task, jobs: Sequence[Job]) -> list[Individual]:
        """Up to `BATCH` jobs."""
        children = self._run_batch(task, jobs)
        while late := [index for index, child in enumerate(children) if not child.is_finished]:
            again = [Job(min(jobs[i].operation, IMPROVE), children[i].tree) for i in late]
            for index, child in zip(late, self._run_batch(task, again), strict=True):
                children[index] = child._replace(work=child.work + children[index].work)
        if len(jobs) > 1:
            self._job_work = sum(child.work for child in children) // len(jobs)
        return children

    def _run_batch(self, task: Task, jobs: Sequence[Job]) -> list[Individual]:
        if task is not self._task:
            self._begin(task)
        batch, nodes = self._batch, self._batch.trees.view(_BYTES)
        for slot, (operation, parent, donor, _) in enumerate(jobs):
            nodes[slot, 0, : len(parent)] = parent.view(_BYTES)
            if operation == CROSS and donor is not None:
                nodes[slot, 1, : len(donor)] = donor.view(_BYTES)
        batch.orders[: len(jobs)] = [(job.operation, job.seed) for job in jobs]

        self._poll()
        if self._job_work > _SHARING_WORK:
            self._wake_others(task, min(self._n_threads, len(jobs)))
        offered = len(jobs)
        while not breed(*task, self._workspace(task, 0), batch, offered, True):
            offered = 0
            self._poll()
            if batch.turns[WAITING] <= 0:
                for future in wait(self._others.values(), POLL_SECONDS).done:
                    future.result()

        children = []
        for slot, (n_nodes, *counts) in enumerate(batch.counts[: len(jobs)].tolist()):
            errors, price = batch.bits[slot].tolist()
            tree = np.frombuffer(nodes[slot, 0, :n_nodes].copy(), NODE)
            children.append(Individual(errors + price, errors, price, tree, *counts))
        return children

    def _begin(self, task: Task | None) -> None:
        """Send off the threads that still wait for more of the last task."""
        self._batch.turns[WAITING] = CLOSED
        self._batch = self._batch._replace(turns=np.zeros(2, np.int64))
        self._task, self._others = task, {}

    def _wake_others(self, task: Task, n_threads: int) -> None:
        for thread in range(1, n_threads):
            if thread not in self._others or self._others[thread].done():
                arguments = task, self._workspace(task, thread), self._batch
                self._others[thread] = self._pool.submit(_help_out, *arguments)

    def _workspace(self, task: Task, thread: int) -> Workspace:
        if thread not in self._workspaces:
            shape = self._n_nodes, len(task.rows.present), task.prices.shape[-1]
            self._workspaces[thread] = new_workspace(*shape)
        return self._workspaces[thread]


def _help_out(task: Task, work: Workspace, batch: JobBatch) -> None:
    breed(*task, work, batch, 0, False)
    while batch.turns[WAITING] > 0:
        breed(*task, work, batch, 0, False)
