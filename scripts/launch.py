"""`launch.py SCRIPT [OPTIONS]` does the same as `python SCRIPT [OPTIONS]`, but sooner.

If the run has a warm process (see corpusmill.study.warm), a copy of that runs the script, with its
libraries loaded already. To start in milliseconds, this file imports next to nothing.
"""

import os
import socket
import sys


def main() -> int:
    # The warm process has one thread for each library, so it cannot serve a job that has more.
    if os.environ.get("OMP_NUM_THREADS") == "1":
        with socket.socket(socket.AF_UNIX) as connection:
            if connection.connect_ex(os.environ.get("CORPUSMILL_WARM", "/")) == 0:
                arguments = b"\0".join(map(os.fsencode, sys.argv[1:]))
                socket.send_fds(connection, [arguments], [os.open(".", os.O_RDONLY), 1, 2])
                if status := connection.recv(1):
                    return status[0]
                print("The step was killed, perhaps for want of memory.", file=sys.stderr)
                return 1
    return os.execv(sys.executable, [sys.executable, "-P", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
