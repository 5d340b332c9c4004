"""The socket that the server listens on."""

import errno
import socket

import psutil

from gcnviz.errors import UserError


def check_address(host: str, port: int | None) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            raise UserError(f"Port {port} is not free; give another with --port.") from None
        raise UserError(f"{host} is not an address of this machine; change --host.") from None


def send_without_delay(port: int) -> None:
    """Switch Nagle's algorithm off for every connection that comes in.

    Streamlit's socket leaves it on. An answer's body then waits until its headers have been
    acknowledged, which adds 40 ms to each frame and each click. Windows does not say which it is.
    """
    for each in psutil.Process().net_connections("tcp"):
        if each.status == psutil.CONN_LISTEN and each.laddr.port == port and each.fd >= 0:
            with socket.fromfd(each.fd, each.family, each.type) as listener:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
