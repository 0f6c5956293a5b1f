"""What the checks in Python share."""

import os
import subprocess
import time

# Where jobs can reach this machine.
ADDRESS = os.environ.get("SUBMIT_ADDRESS", "127.0.0.1")


def check(what, found, expected):
    print(f"ok   {what}" if found == expected else f"FAIL {what}: {found!r} and not {expected!r}")


def run(*words):
    return subprocess.check_output(words, text=True).strip()


def wait_for(what, condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(2)
