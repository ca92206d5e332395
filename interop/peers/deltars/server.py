"""The Python end of dev.silt.peer.Peer. dev.silt.peer.Wire describes the format."""

import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Mapping

Wire = str | None | list["Wire"] | dict[str, "Wire"]


def string(text: str) -> Wire:
    return "string:" + text


def entries(pairs: list[tuple[Wire, Wire]]) -> Wire:
    return {"entries": [[key, value] for key, value in pairs]}


def serve(commands: Mapping[str, Callable[..., Wire]]) -> None:
    for line in sys.stdin.buffer:
        command, *arguments = (word.removeprefix("string:") for word in json.loads(line))
        reply: list[tuple[Wire, Wire]]
        start = time.perf_counter()
        try:
            value = commands[command](*arguments)
            seconds = time.perf_counter() - start
            reply = [
                (string("value"), "boolean:true" if value is None else value),
                (string("seconds"), f"double:{seconds}"),
            ]
        except Exception as error:
            traceback.print_exc()
            reply = [(string("error"), string(repr(error)))]
        print(json.dumps(entries(reply)), flush=True)


def serve_or_run(commands: Mapping[str, Callable[..., Wire]], request: list[str]) -> None:
    """Serves, unless the command line holds a request. Then it runs that one and ends the process."""
    if not request:
        serve(commands)
        return
    commands[request[0]](*request[1:])
    # A JVM does not free its objects on the way out either.
    os._exit(0)
