"""Showing an original in the system's viewer."""

import os
import subprocess
import sys
from pathlib import Path

from auditcore.errors import Refused

# Documents and images only. A web page or an e-mail could run scripts or call out once opened.
_SAFE = frozenset(
    {".txt", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic"}
)


def open_original(path: Path) -> None:
    file = path.resolve()
    if file.suffix.lower() not in _SAFE:
        raise Refused(f"Only documents and images are opened from here. The file is {path}.")
    try:
        if sys.platform == "win32":
            os.startfile(file)
        else:
            quiet = subprocess.DEVNULL
            viewer = "open" if sys.platform == "darwin" else "xdg-open"
            subprocess.Popen([viewer, file], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError:
        raise Refused(f"This system has no viewer to open it with. The file is {path}.") from None
