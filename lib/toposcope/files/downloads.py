"""Downloads that go on where they were interrupted."""

import time
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from toposcope.core.errors import InputError

_CHUNK_BYTES = 1 << 16
_TIMEOUT_SECONDS = 60
_REPORT_SECONDS = 2
_ATTEMPTS = 5


def download(url: str, target: Path, report: Callable[[str], None]) -> None:
    """Fetch a file, which appears at `target` once it is whole. Until then, its start is beside it.

    The start is used again only if the server says that the file has not changed.
    """
    if not url.startswith(("https://", "http://")):
        raise InputError(f"{url} is no address that starts with https:// or http://")
    part, version = (target.with_name(f"{target.name}.{suffix}") for suffix in ("part", "version"))
    for attempt in range(1, _ATTEMPTS + 1):
        before = _size(part)
        try:
            _continue(url, part, version, report)
            break
        except HTTPError as error:
            error.close()
            if error.code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE or not before:
                raise InputError(f"cannot fetch {url}: {error.code} {error.reason}") from error
            part.unlink()
        except (URLError, HTTPException, ConnectionError, TimeoutError) as error:
            if attempt == _ATTEMPTS or _size(part) == before:
                reason = getattr(error, "reason", "the connection broke off")
                raise InputError(
                    f"cannot fetch {url}: {reason}. Run the command again to go on."
                ) from error
    else:
        raise InputError(f"cannot fetch {url}: the server does not send the rest of the file")
    part.replace(target)
    version.unlink()


def _continue(url: str, part: Path, version: Path, report: Callable[[str], None]) -> None:
    known = version.read_text() if version.exists() else ""
    rest = {"Range": f"bytes={_size(part)}-", "If-Range": known} if known and _size(part) else {}
    with urlopen(Request(url, headers=rest), timeout=_TIMEOUT_SECONDS) as response:
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            part.write_bytes(b"")
            version.write_text(
                response.getheader("Last-Modified") or response.getheader("ETag", "")
            )
        _append(response, part, report)


def _append(response: HTTPResponse, part: Path, report: Callable[[str], None]) -> None:
    total = "" if response.length is None else f" of {(_size(part) + response.length) / 1e6:.1f}"
    reported = -float(_REPORT_SECONDS)
    with part.open("ab") as file:
        while chunk := response.read1(_CHUNK_BYTES):
            file.write(chunk)
            if time.monotonic() > reported + _REPORT_SECONDS:
                reported = time.monotonic()
                report(f"{file.tell() / 1e6:.1f}{total} MB")
    if response.length:
        raise IncompleteRead(b"", response.length)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
