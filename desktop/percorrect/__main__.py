"""The `percorrect` command: `rank` for the command line, anything else for the window."""

import gc
import os
import sys


def tune_process() -> None:
    """Settings for the whole process, made before any library is loaded."""
    # Starting up makes many objects and no garbage, and no matrix here is worth a pool of threads.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Once a block this large has been freed, glibc reuses smaller ones, rather than asking the system for each anew.
    bytes(32_000_000)


def main() -> int:
    """Import only the side that was asked for, since each is slow to load."""
    tune_process()
    arguments = sys.argv[1:]
    if arguments[:1] == ["rank"] or {"-h", "--help", "--version"} & set(arguments):
        from percorrect import cli

        # All is written and flushed by now, and taking the libraries down again would only take time.
        os._exit(cli.main(arguments))
    from percorrect.ui.shell import launch

    status = launch.main(arguments)
    gc.freeze()  # spares the interpreter a last collection
    return status


if __name__ == "__main__":
    sys.exit(main())
