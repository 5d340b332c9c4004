"""Where the server can be reached, and by whom."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from itertools import chain
from urllib.parse import SplitResult, urlsplit

import psutil

from gcnviz.errors import UserError

_EVERY_INTERFACE = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_DEFAULT_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Access:
    """It listens on `host`, perhaps behind a proxy at `public_url`, and may want a `token`."""

    host: str
    public_url: str = ""
    token: str = ""

    def __post_init__(self) -> None:
        url = _parsed(self.public_url)
        is_usable = url and url.scheme in _DEFAULT_PORTS and not (url.query or url.fragment)
        if self.public_url and not is_usable:
            raise UserError(
                f"The public URL {self.public_url!r} is not an address such as "
                "https://example.org/gcnviz; write it as visitors would."
            )

    @property
    def is_for_this_machine(self) -> bool:
        return _is_loopback(self.host) and not self.public_url

    @property
    def path_prefix(self) -> str:
        return urlsplit(self.public_url).path.rstrip("/")

    def answers_to(self, host_header: str) -> bool:
        """Any web page can point a name of its own at this machine, so only ours are answered."""
        url = _parsed(f"//{host_header}")
        if url is None or url.netloc != host_header or not (name := url.hostname):
            return False
        if _is_loopback(name) or name == urlsplit(self.public_url).hostname:
            return True
        if _is_loopback(self.host):
            return False
        machine = socket.gethostname().lower()
        short = machine.partition(".")[0]
        return bool(_as_ip(name)) or name in (self.host.lower(), machine, short, f"{short}.local")

    def is_own_origin(self, origin: str, host_header: str) -> bool:
        """Whether a request comes from one of our pages. Another port is another site."""
        url = _parsed(origin)
        if url is None or url.scheme not in _DEFAULT_PORTS:
            return False
        ours = (_parsed(f"{url.scheme}://{host_header}"), _parsed(self.public_url))
        return _site(url) in [_site(each) for each in ours if each]

    def address(self, port: int) -> str:
        """The address to open, with any token."""
        if self.public_url:
            return self.public_url.rstrip("/") + "/"
        address = _address(self.host, port)
        return f"{address}/?token={self.token}" if self.token else address

    def greeting(self, port: int) -> str:
        said = f"gcnviz is at {self.address(port)} (Ctrl+C stops it)"
        if self.is_for_this_machine:
            return said
        if self.public_url:
            return (
                f"{said}\nIt has no login, and listens for the proxy at {_address(self.host, port)}"
            )
        others = [self.host]
        if self.host in _EVERY_INTERFACE:
            interfaces = chain(*psutil.net_if_addrs().values())
            found = (each.address for each in interfaces if each.family == socket.AF_INET)
            others = [each for each in found if not _is_loopback(each)] or [socket.gethostname()]
        places = " or ".join(_address(each, port) for each in others)
        return f"{said}\nAnyone on the network can reach it, with no login, at {places}"


def _parsed(address: str) -> SplitResult | None:
    try:
        url = urlsplit(address)
        is_plain = url.hostname and url.username is None and url.port != 0
    except ValueError:
        return None
    return url if is_plain else None


def _site(url: SplitResult) -> tuple[str, str | None, int]:
    return url.scheme, url.hostname, url.port or _DEFAULT_PORTS[url.scheme]


def _as_ip(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    if address := _as_ip(name):
        return address.is_loopback
    return name.lower().rpartition(".")[2] == "localhost"


def _address(host: str, port: int) -> str:
    host = _EVERY_INTERFACE.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
