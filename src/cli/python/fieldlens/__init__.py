"""fieldlens from Python. Each function runs the program, and takes its flags as keywords."""

from ._datasets import load_dataset
from ._program import DataWarning, Error
from ._stream import Stream, read
from ._view import view

__all__ = ["DataWarning", "Error", "Stream", "load_dataset", "read", "view"]
