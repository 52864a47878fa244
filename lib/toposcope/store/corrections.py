"""A collection's corrections hold for every later run, whether or not it is given them again."""

import base64
from collections.abc import Mapping
from pathlib import Path

DROP = "none"

Kept = Mapping[str, str]  # The file's `path` and its `content`, or nothing.


def standing_corrections(given: str, kept: Kept, scratch: Path) -> tuple[str, Kept, list[str]]:
    """The file to read, what to keep of it for the next run, and what to tell the user."""
    if given == DROP or not (given or kept):
        return "", {}, []
    file = Path(given or kept["path"]).expanduser().absolute()
    note = f"the corrections in {file} still apply; --corrections {DROP} drops them"
    if file.is_file():
        content = base64.b64encode(file.read_bytes()).decode()
        return str(file), {"path": str(file), "content": content}, [] if given else [note]
    if given:
        return given, {}, []  # Its reader says what is wrong.
    copy = scratch / file.name
    copy.write_bytes(base64.b64decode(kept["content"]))
    return str(copy), kept, [f"{note} (the file is gone, so the collection's copy is used)"]
