"""Runs a command, and prints its wall time, CPU time and peak memory on a last line.

On Linux a process's peak starts at the memory of the one that started it, so a small one must stand between.
"""

import os
import sys
import time

start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\n{time.perf_counter() - start} {usage.ru_utime + usage.ru_stime} {usage.ru_maxrss * 1024 / 1e6}")
sys.exit(bool(status))
