import os
import subprocess
import sys

SCRIPT = """
import threading, time
from daywise.compiling import compiled, interpret_while, is_interpreting

@compiled
def double(number):
    return 2 * number

compiled_elsewhere = threading.Event()
interpret_while(compiled_elsewhere.wait, ("__main__",))
print(double(2), len(double.signatures), is_interpreting())
compiled_elsewhere.set()
while threading.active_count() > 1:
    time.sleep(0.01)
print(double(3), len(double.signatures), is_interpreting())
"""


def test_a_loop_is_interpreted_only_until_it_is_compiled_and_never_if_it_is_cached(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SCRIPT)

    def run():
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, script], text=True, env=environment, timeout=60).splitlines()

    assert run() == ["4 0 True", "6 1 False"]
    assert run() == ["4 1 False", "6 1 False"]
