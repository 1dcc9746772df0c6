"""Running the breeding kernel, on several cores where that pays."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import joblib
import numba
import numpy as np

from ...jit import await_result
from ..kernels.arrays import MAX_VOTERS, NODE, Workspace, new_batch, new_workspace
from ..kernels.breeding import ADOPT, CROSS, IMPROVE, breed
from ..training import Task

#: The most jobs at a time.
BATCH = 8
#: A batch's longest job takes about a quarter of its time. joblib knows of a container's quota.
_MAX_THREADS = min(4, joblib.cpu_count())
#: Jobs that read fewer words than this are not worth waking a thread for.
_SHARING_WORK = 150_000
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

    def __init__(self, max_size: int, poll: Callable[[], None], n_jobs: int | None = None) -> None:
        # A tree has fewer gates than conditions, and may double before it is pruned.
        self._n_nodes = 4 * max_size + 2 * MAX_VOTERS
        self._poll = poll
        # joblib's workers get their share of the cores through NUMBA_NUM_THREADS.
        cores = min(numba.config.NUMBA_NUM_THREADS, _MAX_THREADS)  # type: ignore[attr-defined]
        self._n_threads = n_jobs if n_jobs and n_jobs > 0 else cores
        self._pool = ThreadPoolExecutor(self._n_threads, "deeprules-search")
        self._workspaces: dict[int, Workspace] = {}
        self._batch = new_batch(BATCH, self._n_nodes)
        self._job_work = 0

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *_: Any) -> None:
        self._batch.waiting[0] = 0
        self._pool.shutdown()

    @property
    def sets(self) -> np.ndarray:
        """The sets of rows of each node of the individual that `run` gave last."""
        return self._workspaces[0].sets

    def run(self, task: Task, job: Job) -> Individual:
        return self.run_all(task, [job])[0]

    def run_all(self, task: Task, jobs: Sequence[Job]) -> list[Individual]:
        if len(jobs) > BATCH:
            return self.run_all(task, jobs[:BATCH]) + self.run_all(task, jobs[BATCH:])
        children = self._run_batch(task, jobs)
        while late := [index for index, child in enumerate(children) if not child.is_finished]:
            again = [Job(min(jobs[i].operation, IMPROVE), children[i].tree) for i in late]
            for index, child in zip(late, self._run_batch(task, again), strict=True):
                children[index] = child._replace(work=child.work + children[index].work)
        if len(jobs) > 1:
            self._job_work = sum(child.work for child in children) // len(jobs)
        return children

    def _run_batch(self, task: Task, jobs: Sequence[Job]) -> list[Individual]:
        self._make_room(jobs)
        batch, nodes = self._batch, self._batch.trees.view(_BYTES)
        for slot, (operation, parent, donor, _) in enumerate(jobs):
            nodes[slot, 0, : len(parent)] = parent.view(_BYTES)
            if operation in (CROSS, ADOPT) and donor is not None:
                nodes[slot, 1, : len(donor)] = donor.view(_BYTES)
        batch.orders[: len(jobs)] = [(job.operation, job.seed) for job in jobs]

        batch.waiting[0] = len(jobs)
        self._share_out(task, min(self._n_threads, len(jobs)))

        children = []
        for slot, (n_nodes, *counts) in enumerate(batch.counts[: len(jobs)].tolist()):
            errors, price = batch.bits[slot].tolist()
            tree = np.frombuffer(nodes[slot, 0, :n_nodes].copy(), NODE)
            children.append(Individual(errors + price, errors, price, tree, *counts))
        return children

    def _make_room(self, jobs: Sequence[Job]) -> None:
        """Founders may be larger than any formula that is bred."""
        longest = max(
            len(job.parent) + (0 if job.donor is None else len(job.donor)) for job in jobs
        )
        if longest + 2 * MAX_VOTERS > self._n_nodes:
            self._n_nodes = 2 * (longest + MAX_VOTERS)
            self._batch, self._workspaces = new_batch(BATCH, self._n_nodes), {}

    def _share_out(self, task: Task, n_threads: int) -> None:
        """Work through the waiting jobs, with other threads if the jobs are long enough."""
        others = range(1, n_threads if self._job_work > _SHARING_WORK else 1)
        helpers = [
            self._pool.submit(self._work, task, self._workspace(task, thread), lambda: None)
            for thread in others
        ]
        self._work(task, self._workspace(task, 0), self._poll)
        for helper in helpers:
            if not helper.cancel():
                await_result(helper, self._poll)

    def _work(self, task: Task, workspace: Workspace, poll: Callable[[], None]) -> None:
        while self._batch.waiting[0] > 0:
            poll()
            breed(*task, workspace, self._batch)

    def _workspace(self, task: Task, thread: int) -> Workspace:
        n_conditions, known = task.prices.shape[-1], self._workspaces.get(thread)
        if known is None or len(known.counts) != n_conditions:
            n_words = len(task.rows.present)
            self._workspaces[thread] = new_workspace(self._n_nodes, n_words, n_conditions)
        return self._workspaces[thread]
