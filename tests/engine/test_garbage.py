import gc

from support import record


def test_a_build_leaves_the_collector_as_it_found_it(digest):
    before = gc.get_threshold()
    digest.add(record()).build("--no-search")
    assert gc.get_threshold() == before
