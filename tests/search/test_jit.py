"""What relies on Numba's internals, and what a first fit does to its process."""

import gc
import importlib.util
import multiprocessing
import os
import sys

import numba
import numpy as np
import pytest
from numba.core.caching import IndexDataCacheFile

from orangecontrib.deeprules.search.first_fit import short_collections
from orangecontrib.deeprules.search.jit import ensure_compiled, fetch_add, popcount
from orangecontrib.deeprules.search.jit.simd import LANES, add_up, load, popcounts, spread, store

SOURCE = """
from orangecontrib.deeprules.search.jit import kernel

@kernel
def doubled(number):
    return 2 * number
"""


@pytest.fixture
def compile_anew(tmp_path, monkeypatch):
    """Imports a kernel as a new process would, and says whether it came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "doubling.py").write_text(SOURCE)

    def run():
        specification = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        module = importlib.util.module_from_spec(specification)
        monkeypatch.setitem(sys.modules, "doubling", module)
        specification.loader.exec_module(module)
        assert module.doubled(21) == 42
        return bool(module.doubled.stats.cache_hits)

    return run


def test_a_kernel_is_cached_until_a_file_beside_it_changes(compile_anew, tmp_path):
    assert [compile_anew(), compile_anew()] == [False, True]
    (tmp_path / "subroutines.py").write_text("# New.")
    assert not compile_anew()


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:30] + bytes(len(data) // 2) + data[30 + len(data) // 2 :],
        lambda data: data[: len(data) // 3] + b"?" * 99 + data[len(data) // 3 + 99 :],
    ],
)
def test_a_damaged_cache_is_compiled_and_written_again(compile_anew, tmp_path, suffix, damage):
    compile_anew()
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert [compile_anew(), compile_anew()] == [False, True]


def test_a_cache_that_cannot_be_written_is_done_without(compile_anew, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", fail)
    assert [compile_anew(), compile_anew()] == [False, False]


def test_a_failed_compilation_is_tried_again_and_a_good_one_is_not():
    attempts = []

    def warm_up():
        attempts.append(len(attempts))
        if len(attempts) == 1:
            raise MemoryError

    with pytest.raises(MemoryError):
        ensure_compiled(warm_up, lambda: None)
    for _ in range(2):
        ensure_compiled(warm_up, lambda: None)
    assert attempts == [0, 1]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Only a forked process inherits threads' state")
def test_a_forked_process_compiles_for_itself():
    ensure_compiled(lambda: None, lambda: None)
    arguments = lambda: None, lambda: None
    child = multiprocessing.get_context("fork").Process(target=ensure_compiled, args=arguments)
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0


def test_a_first_fit_leaves_the_hosts_frozen_objects_frozen():
    gc.freeze()
    try:
        with short_collections(type("New", (), {})):
            pass
        assert gc.get_freeze_count() > 1000
    finally:
        gc.unfreeze()


def test_the_primitives_do_what_numpy_does():
    @numba.njit
    def run(words, counter):
        first, second = load(words, 0), load(words, LANES)
        store(words, 0, (first ^ second) & (first | spread(5)))
        bits = add_up(popcounts(second) * spread(3) + spread(1))
        return bits, popcount(words[LANES]), fetch_add(counter, -2)

    words, counter = (
        np.random.default_rng(0).integers(-(2**63), 2**63, 2 * LANES),
        np.array([7], "i8"),
    )
    first, second = words.reshape(2, LANES).copy()
    bits = np.unpackbits(second.view(np.uint8)).reshape(LANES, -1).sum(axis=1)
    assert run(words, counter) == (3 * bits.sum() + LANES, bits[0], 7) and counter[0] == 5
    np.testing.assert_array_equal(words[:LANES], (first ^ second) & (first | 5))
