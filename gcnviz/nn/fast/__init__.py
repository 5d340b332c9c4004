"""Ways to compute the same thing sooner, kept here so that the layers stay equations."""

import os
from pathlib import Path

# Every epoch's arrays are fresh memory, which Linux hands over a page at a time. With pages of
# 2 MB in place of 4 kB, an epoch on a large graph takes a quarter less. torch reads this switch
# when it makes its first tensor.
if Path("/sys/kernel/mm/transparent_hugepage").is_dir():
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
