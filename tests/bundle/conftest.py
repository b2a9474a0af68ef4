"""These need a bundle, which is slow to build: `tests/run bundle` runs them."""
import os

collect_ignore_glob = [] if os.environ.get("PINNA_TARGET") == "linux" else ["test_*"]
