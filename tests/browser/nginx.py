"""Running nginx for the tests. Run as a script, it unpacks Debian's if there is none."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from tests.browser.serving import ROOT, wait_for
from tests.installing import can_use_apt, install_if_missing

NO_NGINX = "No nginx could be found or unpacked, so the test of the proxy cannot run."
_UNPACKED = ROOT / "build" / "nginx"
_AROUND_A_SITE = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    log_format upstreams '$upstream_addr $gcnviz_browser';
    access_log access.log upstreams;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    include site.conf;
}
"""


def find_nginx():
    places = [os.environ["PATH"], "/usr/sbin", str(_UNPACKED / "usr" / "sbin")]
    return shutil.which("nginx", path=os.pathsep.join(places))


@contextmanager
def proxying(site, folder, address):
    """Serve the configuration of a site. `access.log` gets each request's replica and browser."""
    (folder / "site.conf").write_text(site)
    (folder / "nginx.conf").write_text(_AROUND_A_SITE)
    command = [find_nginx(), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    with subprocess.Popen(command) as proxy:
        try:
            wait_for(address, proxy)
            yield
        finally:
            proxy.kill()


def _installers():
    # To install the package would also start a public web server.
    if can_use_apt():
        unpack = f"cd '{_UNPACKED}' && apt-get download nginx && dpkg -x nginx_*.deb ."
        _UNPACKED.mkdir(parents=True, exist_ok=True)
        yield "Debian's nginx in build/", [["apt-get", "update"], ["sh", "-c", unpack]]


if __name__ == "__main__" and not install_if_missing(find_nginx, _installers(), "for one test"):
    print(NO_NGINX, file=sys.stderr)
    sys.exit(1 if os.environ.get("CI") else 0)
