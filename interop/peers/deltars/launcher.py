"""Runs the processes of first runs. Java cannot ask the system for the peak memory of a child that has ended."""

import os
import sys

from server import Wire, serve

BYTES_PER_RUSAGE_UNIT = 1 if sys.platform == "darwin" else 1024


def run(*command: str) -> Wire:
    """Runs a command to its end, with its output going to standard error, and gives its largest resident size."""
    streams = [(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0), (os.POSIX_SPAWN_DUP2, 2, 1)]
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=streams), 0)
    if status:
        raise ChildProcessError(f"The process ended with status {os.waitstatus_to_exitcode(status)}.")
    return f"long:{usage.ru_maxrss * BYTES_PER_RUSAGE_UNIT}"


if __name__ == "__main__":
    serve({"run": run, "sync": os.sync, "one-core": lambda: f"long:{min(os.sched_getaffinity(0))}"})
