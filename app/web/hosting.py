"""Where the server listens, and who can reach it."""

import errno
import socket
from dataclasses import dataclass
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import ifaddr

from treestep.engine import InputError

DEFAULT_PORT = 8733
PORTS_TO_TRY = 20
# Reserved for documentation (RFC 5737), so only the default route leads to it. Nothing is sent there.
_REMOTE_ADDRESS = "203.0.113.1"


class Address(NamedTuple):
    url: str
    # The name of the network adapter that has it, where the server listens on all of them.
    adapter: str = ""


@dataclass(frozen=True)
class Hosting:
    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    # The address of a reverse proxy in front of the server.
    public_url: str | None = None

    @property
    def own_address(self) -> str:
        """Where a browser on this machine finds it."""
        return self._url({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host))

    def addresses(self) -> list[Address]:
        """Where others find it now, the likeliest first. Empty when only this machine can."""
        if self.public_url:
            return [Address(self.public_url)]
        if is_loopback(self.host):
            return []
        if self.host not in ("0.0.0.0", "::"):
            return [Address(self._url(self.host))]
        return [Address(self._url(host), adapter) for host, adapter in _network_addresses()]

    def answers_to(self, host_header: str) -> bool:
        """Stops DNS rebinding: on loopback, any other name is a foreign site's, pointed at this machine."""
        if not is_loopback(self.host):
            return True
        name = _host_name(f"//{host_header}")
        return is_loopback(name) or (self.public_url is not None and name == _host_name(self.public_url))

    def is_own_origin(self, origin: str, host_header: str) -> bool:
        if self.public_url and self.public_url.startswith(f"{origin}/") and _host_name(origin):
            return True
        return origin.lower() in (f"http://{host_header}".lower(), f"https://{host_header}".lower())

    def _url(self, host: str) -> str:
        return f"http://[{host}]:{self.port}/" if ":" in host else f"http://{host}:{self.port}/"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def checked_public_url(url: str) -> str:
    if not url.startswith(("http://", "https://")) or not _host_name(url):
        raise InputError(f"--public-url must be a whole address such as https://host/trees/, not “{url}”.")
    return url.rstrip("/") + "/"


def listen(host: str, port: int | None) -> socket.socket:
    """A listening socket. Without a port, the first free one from the default."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = [*range(DEFAULT_PORT, DEFAULT_PORT + PORTS_TO_TRY), 0] if port is None else [port]
    for candidate in ports:
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=2048)
        except OSError as error:
            # Windows refuses access to the ports that it has reserved.
            if port is not None or error.errno not in (errno.EADDRINUSE, errno.EACCES):
                reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
                raise InputError(f"Cannot listen on {host}, port {candidate}: {reason}.") from None
        else:
            # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"Cannot listen on {host}: no port is free.")


def _host_name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _network_addresses() -> list[tuple[str, str]]:
    """This machine's IPv4 addresses, each with its adapter's name."""
    adapters = {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (is_loopback(ip.ip) or ip_address(ip.ip).is_link_local)
    }
    default = _default_route_address()
    # Of the rest, containers' and virtual machines' private networks mostly start with 172.
    return sorted(adapters.items(), key=lambda item: (item[0] != default, item[0].startswith("172.")))


def _default_route_address() -> str | None:
    """Connecting a UDP socket sends no packet: the system only chooses the address to send from."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((_REMOTE_ADDRESS, 9))
            return str(probe.getsockname()[0])
    except OSError:
        return None
