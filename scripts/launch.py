"""`launch.py SCRIPT [OPTIONS]` does the same as `python SCRIPT [OPTIONS]`, but sooner.

If the run has a warm process (workflow/warm.py), a copy of that runs the script, with its
libraries loaded already. Either way the script ends with the run (workflow/lifeline.py).
To start in milliseconds, this file imports next to nothing.
"""

import _socket
import _thread
import fcntl
import os
import sys

_SIGKILL = 9


def _watch(worker: int) -> None:
    def end_with_run(lifeline: str) -> None:
        fcntl.flock(os.open(lifeline, os.O_RDWR), fcntl.LOCK_SH)
        os.kill(worker, _SIGKILL)

    if lifeline := os.environ.get("CORPUSMILL_LIFELINE"):
        _thread.start_new_thread(end_with_run, (lifeline,))


def main() -> int:
    # The warm process has one thread for each library, so it cannot serve a job that has more.
    if os.environ.get("OMP_NUM_THREADS") == "1":
        connection = _socket.socket(_socket.AF_UNIX)
        if connection.connect_ex(os.environ.get("CORPUSMILL_WARM", "/")) == 0:
            arguments = b"\0".join(map(os.fsencode, sys.argv[1:]))
            size, files = len(arguments).to_bytes(8), [os.open(".", os.O_RDONLY), 1, 2]
            numbers = b"".join(each.to_bytes(4, sys.byteorder) for each in files)
            connection.sendmsg([size], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, numbers)])
            connection.sendall(arguments)
            worker = int.from_bytes(connection.recv(4, _socket.MSG_WAITALL))
            if worker:
                _watch(worker)
            if status := connection.recv(1):
                return status[0]
            return _killed()
    command = [sys.executable, "-P", *sys.argv[1:]]
    _watch(worker := os.posix_spawn(sys.executable, command, os.environ))
    code = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    return _killed() if code < 0 else code


def _killed() -> int:
    print("The step was killed, perhaps for want of memory.", file=sys.stderr)
    return 1


if __name__ == "__main__":
    sys.exit(main())
