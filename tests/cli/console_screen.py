"""Runs a command on this process's Windows console, and saves the rows of its screen to a file."""

import ctypes
import msvcrt
import os
import subprocess
import sys
from pathlib import Path

_, file, *command = sys.argv
console = os.open("CONOUT$", os.O_RDWR)
subprocess.run(command, stdout=console, stderr=console, check=True)

os.dup2(console, 1)
columns, lines = os.get_terminal_size(1)
handle = ctypes.c_void_p(msvcrt.get_osfhandle(console))
screen = ctypes.create_unicode_buffer(columns * lines + 1)
read = ctypes.byref(ctypes.c_ulong())
ctypes.windll.kernel32.ReadConsoleOutputCharacterW(handle, screen, columns * lines, 0, read)
rows = [screen.value[start : start + columns] for start in range(0, columns * lines, columns)]
Path(file).write_text("\n".join(rows), "utf-8")
