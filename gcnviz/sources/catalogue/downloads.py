"""Finding benchmark files: in the user's data folder, then in the cache, then on the web."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pooch
from requests import RequestException

from gcnviz.errors import UserError

_SECONDS_TO_CONNECT, _SECONDS_BETWEEN_BYTES = 4, 30


@dataclass(frozen=True)
class Remote:
    """A file on the web, and its place `path` under a data folder."""

    path: str
    url: str
    sha256: str | None = None


def published(path: str, url: str) -> Remote:
    """Return the file at `path` with its checksum from `published.sha256`."""
    listing = Path(__file__).with_name("published.sha256").read_text("ascii").splitlines()
    return Remote(path, url, {file: checksum for checksum, file in map(str.split, listing)}[path])


def data_folder(given: str | os.PathLike[str] | None = None) -> Path | None:
    folder = given or os.environ.get("GCNVIZ_DATA_DIR")
    return Path(folder).expanduser() if folder else None


def cache_dir() -> Path:
    return Path(os.environ.get("GCNVIZ_CACHE_DIR") or pooch.os_cache("gcnviz"))


def fetch(remote: Remote, data_dir: Path | None) -> Path:
    """Return a local copy, checked against its SHA-256. `data_dir` is never written to."""
    if data_dir is not None and (supplied := data_dir / remote.path).is_file():
        if remote.sha256 and hashlib.sha256(supplied.read_bytes()).hexdigest() != remote.sha256:
            raise UserError(
                f"{remote.path} in the data folder is not the published file; replace it with "
                f"{remote.url}."
            )
        return supplied

    cached = cache_dir() / remote.path
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=(_SECONDS_TO_CONNECT, _SECONDS_BETWEEN_BYTES))
    way_out = f"save {remote.url} as {remote.path} in a folder and give that folder as --data-dir"
    try:
        pooch.retrieve(remote.url, remote.sha256, cached.name, cached.parent, downloader=downloader)
    except ValueError:
        raise UserError(f"The download of {cached.name} failed its checksum; {way_out}.") from None
    except RequestException:
        host = urlsplit(remote.url).hostname
        raise UserError(f"{cached.name} could not be downloaded from {host}; {way_out}.") from None
    except OSError:
        raise UserError(
            f"The cache at {cache_dir()} cannot be written to; set GCNVIZ_CACHE_DIR to a folder "
            f"that can, or {way_out}."
        ) from None
    return cached
