"""How a search tells its caller about itself, and is cancelled by it."""

import time

from ..logic.history import Generation, Progress, Report
from .jit import POLL_SECONDS


class Reporter:
    """Reports each generation, and in between often enough for a prompt cancellation."""

    def __init__(self, report: Report, n_steps: int) -> None:
        self._report = report
        self._n_steps = max(n_steps, 1)
        self._due = 0.0
        self.steps_done = 0.0

    def poll(self) -> None:
        if time.monotonic() >= self._due:
            self._send(None)

    def record(self, generation: Generation, steps: float = 1) -> None:
        self.steps_done += steps
        self._send(generation)

    def _send(self, generation: Generation | None) -> None:
        self._report(Progress(self.steps_done / self._n_steps, "", generation))
        self._due = time.monotonic() + POLL_SECONDS
