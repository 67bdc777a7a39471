"""Runs under the tool: imports the modules in its arguments once, then forks for each line of its input.

A line is a JSON list: a path for the child's output, a time limit, a script and its arguments. The answer is the
child's pid and exit status.
"""

import importlib
import json
import os
import runpy
import signal
import sys
import traceback


def run_script(output, seconds, *argv):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for descriptor in (1, 2):
        os.dup2(os.open(f"{output}.{descriptor}", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), descriptor)
    signal.alarm(seconds)
    sys.argv = list(argv)
    status = 1
    try:
        runpy.run_path(argv[0], run_name="__main__")
        status = 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def main():
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for module in sys.argv[1:]:
        importlib.import_module(module)
    for line in sys.stdin:
        pid = os.fork()
        if pid == 0:
            run_script(*json.loads(line))
        print(pid, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), file=answers, flush=True)


main()
