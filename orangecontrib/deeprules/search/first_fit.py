"""What a learner's first fit in a process needs, as it imports Numba and may compile."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_fitted: set[type] = set()


@contextmanager
def short_collections(kind: type) -> Iterator[None]:
    """Hide older objects from the garbage collector meanwhile.

    Numba sets off several full collections, and each would stop all threads for as long as it takes
    to visit every object of Orange's.
    """
    if kind in _fitted:
        yield
        return
    gc.freeze()
    try:
        yield
        _fitted.add(kind)
    finally:
        gc.unfreeze()
