"""Where the benchmarks find third-party data."""

import os
import sys
from pathlib import Path


def corpus_folder(*parts: str) -> Path:
    folder = Path(os.environ.get("ACCORD_CORPUS", ""), *parts)
    if not (os.environ.get("ACCORD_CORPUS") and folder.is_dir()):
        sys.exit(f"Set ACCORD_CORPUS to the folder that holds {Path(*parts)}.")
    return folder.resolve()
