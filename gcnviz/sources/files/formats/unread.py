"""Text that looks like a format of ours and is none, with what to do about it."""

import re

from gcnviz.sources.files.file import File

_FROM_CYTOSCAPE = "which gcnviz does not read; export it from Cytoscape as GraphML or .cyjs"
_CAUSES = {
    r"version https://git-lfs\.": (
        "is a Git LFS pointer, and not the data itself; run git lfs pull, or download the file"
    ),
    r"(?:<[?!][^>]*+>\s*+)*+<graph[\s>]": f"is XGMML, {_FROM_CYTOSCAPE}",
    r'\[\s*+\{\s*+"(?:numberVerification|CXVersion|metaData)"': f"is CX, {_FROM_CYTOSCAPE}",
    r"(?i)dl[\s,]++(?:n|nr|nc|nm)\s*+=?\s*+\d": (
        "is UCINET DL, which gcnviz does not read; export it from UCINET or Gephi as Pajek"
    ),
}


def refuse_if_unread(file: File) -> None:
    for pattern, cause in _CAUSES.items():
        if not file.separator and re.match(pattern, file.opening.lstrip()):
            raise file.error(cause)
