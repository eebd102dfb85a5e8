"""What not every system can do. A test that needs it skips by itself."""

import os

import pytest

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


def link(path, target):
    """Windows makes a symbolic link only for a privileged user, and Wine only says that it did."""
    try:
        path.symlink_to(target)
    except OSError:
        if os.name == "posix":
            raise
    if not path.is_symlink():
        pytest.skip("needs symbolic links")


def junction(path, target):
    try:
        pytest.importorskip("_winapi", reason="needs Windows").CreateJunction(str(target), str(path))
    except OSError:
        pytest.skip("needs junctions")
