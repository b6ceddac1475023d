"""Disks that lack a feature, as FAT, SMB shares and mounted buckets do."""

import os
import subprocess
from pathlib import Path


def without(call):
    """An environment in which that call of the C library, and its `at` form, is refused."""
    library = Path(f"../no_{call}.so").resolve()
    source = "#include <errno.h>\n" + "".join(
        f"int {name}() {{ errno = EPERM; return -1; }}\n" for name in (call, call + "at")
    )
    command = ["cc", "-w", "-shared", "-fPIC", "-x", "c", "-", "-o", library]
    subprocess.run(command, input=source.encode(), check=True)
    return {**os.environ, "LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}
