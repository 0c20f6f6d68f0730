"""What a parser may do on a bad file. These run in the worker process."""

import os
import signal
import threading


def process_id(_):
    return os.getpid()


def crash(_):
    os._exit(139)


def killed(_):
    os.kill(os.getpid(), signal.SIGKILL)


def hang(_):
    threading.Event().wait()


def hoard(_):
    held = b"x" * 200_000_000
    threading.Event().wait()
    return held
