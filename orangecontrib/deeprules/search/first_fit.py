"""What a learner's first fit in a process needs, as it imports Numba and may compile."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_fitted: set[type] = set()


@contextmanager
def short_collections(kind: type) -> Iterator[None]:
    """Hide older objects from the garbage collector meanwhile.

    Numba sets off several full collections, and each would stop all threads for as long as it takes
    to visit every object of Orange's. A program that freezes objects itself is left alone, as
    they can only be thawed all at once.
    """
    if kind in _fitted or gc.get_freeze_count():
        yield
        return
    gc.freeze()
    try:
        yield
        _fitted.add(kind)
    finally:
        gc.unfreeze()
