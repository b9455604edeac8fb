"""Runs a command on a pseudo-terminal, and relays it through this process's pipes.

Usage: terminal.py COLUMNS ROWS COMMAND...
"""

import fcntl
import os
import pty
import select
import struct
import sys
import termios

columns, rows, *command = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    size = struct.pack("HHHH", int(rows), int(columns), 0, 0)
    fcntl.ioctl(0, termios.TIOCSWINSZ, size)
    os.execvp(command[0], command)

while True:
    source = select.select([terminal, 0], [], [])[0][0]
    try:
        data = os.read(source, 65536)
    except OSError:  # How Linux says that the command has ended.
        break
    if not data:
        break
    os.write(1 if source == terminal else terminal, data)

if source != terminal:  # The test has gone, so hang up on the command.
    os.close(terminal)
status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
sys.exit(status if status >= 0 else 128 - status)
