"""The process in which a filter runs, since jq cannot be interrupted, limited or kept from crashing its caller.

Its first line of input is the filter, and each later one an input for that. Each gets a line of JSON in reply: a list
of what the filter yields, or a text that says why it failed. At a limit the process just ends.
"""

import faulthandler
import json
import os
import sys

import jq

MOST_SECONDS = 30  # for one input
MOST_GIGABYTES = 2


def serve() -> None:
    os.environ.clear()  # which may hold keys and passwords
    _limit_memory()
    program = jq.compile(json.loads(sys.stdin.readline()))
    for line in sys.stdin:
        faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)  # the one timer that works while jq is running
        try:
            reply = program.input_text(line).all()
        except ValueError as fault:
            reply = str(fault)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), flush=True)


def _limit_memory() -> None:
    """Other systems do not enforce such a limit, so there only the time is limited."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must leave no copy of the input
        most, given = MOST_GIGABYTES << 30, resource.getrlimit(resource.RLIMIT_DATA)[0]
        if given == resource.RLIM_INFINITY or given > most:
            resource.setrlimit(resource.RLIMIT_DATA, (most, most))


if __name__ == "__main__":
    serve()
