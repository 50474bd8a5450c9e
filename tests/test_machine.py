import subprocess
import sys
from itertools import count, islice

import pytest

from daywise.machine import JOBS_PER_THREAD, cache_folder, cores, map_batches, map_on_cores


@pytest.mark.parametrize("items", [0, 1, 2, 100])
def test_batches_come_back_whole_and_in_order(items):
    assert list(map_batches(lambda batch: [-item for item in batch], range(items), 7)) == [-k for k in range(items)]


FORKING = """
import os
from daywise.machine import map_batches
shared = [object(), object()]
done = list(map_batches(lambda batch: [(k, shared[k % 2], os.getpid()) for k in batch], range(100), 7, shared))
assert [(k, value) for k, value, _ in done] == [(k, shared[k % 2]) for k in range(100)]
print(done[-1][2] != os.getpid())
"""


def test_forks_give_back_the_shared_objects_themselves():
    forked = subprocess.check_output([sys.executable, "-c", FORKING], text=True, timeout=60)
    assert forked.strip() == str(sys.platform == "linux" and cores() > 1)


def test_only_a_few_items_are_read_ahead():
    endless = count()
    assert list(islice(map_on_cores(str, endless), 3)) == ["0", "1", "2"]
    assert next(endless) <= 3 + JOBS_PER_THREAD * cores()


def test_an_error_in_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(map_on_cores(lambda item: 1 / item, [2, 1, 0]))


def test_the_environment_chooses_the_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path))
    assert (cache_folder(), cache_folder("downloads")) == (tmp_path, tmp_path / "downloads")
