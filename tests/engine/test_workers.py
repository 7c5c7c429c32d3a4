import os

from msgspec import msgpack

from reviewdigest.engine.jobs import Batch, Done
from reviewdigest.engine.pool import Pool
from reviewdigest.engine.stage import Stage

PROBE = """
import os
from reviewdigest.engine.jobs import Job

class StandardInput(Job[bool], frozen=True):
    def run(self, bench):
        return os.path.samestat(os.fstat(0), os.stat(os.devnull))
"""


def test_a_worker_does_not_wait_on_standard_input_which_would_hang_v8_on_windows(tmp_path, monkeypatch):
    (tmp_path / "worker_probe.py").write_text(PROBE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    from worker_probe import StandardInput

    with Pool(2, []) as pool:
        ((delivery,),) = filter(None, pool.map([Batch(None, Stage(tmp_path, False), [StandardInput()], {})], None))
    assert msgpack.decode(delivery.done, type=Done[bool]).result
