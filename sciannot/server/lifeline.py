"""Child processes that end with their parent, even if it is killed outright.

The parent holds the child's standard input open and never writes to it: the system closes it when the parent
dies.
"""

import os
import subprocess
import sys
import threading
from typing import Any


def spawn(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module that calls `end_with_parent`. Ctrl-C does not reach it: its parent decides when it stops."""
    # -P keeps a folder named like one of our packages, in the working directory, off the module path.
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0, **options)


def end_with_parent() -> None:
    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
