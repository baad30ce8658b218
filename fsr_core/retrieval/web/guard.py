"""Which addresses a page may be read from: public ones, and the hosts that the operator has allowed."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from httpx2 import URL, InvalidURL

from fsr_core.errors import FsrError, UnreadableError
from fsr_core.retrieval.web.urls import DEFAULT_PORTS, plain_host

# The last label starts with a letter, which rules out `2130706433`, `0x7f.1` and `127.1`: resolvers and proxies
# disagree about what those mean.
HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9_-]{0,62}")
INTERNAL_NAME = re.compile(r"[^.]+|.*\.(localhost|localdomain|local|internal|intranet|lan|corp|home|arpa|svc)")
GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Python calls these global, but cloud platforms keep their own services there.
PLATFORM_NETWORKS = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
# Some VPNs answer every name with an address from here, and look the name up themselves when it is dialled.
FAKE_ADDRESSES = ip_network("198.18.0.0/15")


def web_address(text: str) -> URL:
    """`text` as an http(s) URL whose host has only one reading."""
    try:
        url = URL(text.strip())
    except (InvalidURL, UnicodeError):
        raise UnreadableError("it is not a valid web address") from None
    if url.scheme not in DEFAULT_PORTS:
        raise UnreadableError("only http and https addresses are read")
    if url.userinfo:
        raise UnreadableError("an address with a user name or password is not read")
    if not (HOST_NAME.fullmatch(host_of(url)) or literal(host_of(url))) or not 0 < port_of(url) < 65536:
        raise UnreadableError("it is not a valid web address")
    return url


def host_of(url: URL) -> str:
    return plain_host(url.raw_host.decode("ascii"))


def port_of(url: URL) -> int:
    return DEFAULT_PORTS[url.scheme] if url.port is None else url.port


def literal(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast and not any(address in n for n in PLATFORM_NETWORKS)
    inner = IPv4Address(address.packed[-4:]) if address in NAT64 else address.ipv4_mapped or address.sixtofour
    return is_public(inner) if inner else address in GLOBAL_UNICAST and address.is_global


def resolve(host: str, port: int) -> list[str]:
    """The addresses of a host; none if the name is unknown."""
    if literal(host):
        return [host]
    try:
        return [str(answer[4][0]) for answer in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (socket.gaierror, UnicodeError):
        return []


@dataclass(frozen=True)
class Guard:
    allow_hosts: frozenset[str]

    def exempts(self, host: str, port: int) -> bool:
        host = plain_host(host)
        written = f"[{host}]" if ":" in host else host
        return not self.allow_hosts.isdisjoint((host, written, f"{written}:{port}"))

    def addresses(self, host: str, port: int) -> list[str]:
        """The checked addresses of a host. Connect to these and not to the name, whose next answer may differ."""
        if self.exempts(host, port):
            return resolve(host, port)
        internal = not literal(host) and INTERNAL_NAME.fullmatch(plain_host(host))
        found = [] if internal else resolve(host, port)
        closed = [address for address in map(ip_address, found) if not (is_public(address) or self._opens(address))]
        if not literal(host) and any(address in FAKE_ADDRESSES for address in closed):
            raise UnreadableError(
                f"{host} was given a stand-in address, as VPNs in fake-IP mode do; "
                f"to read pages through yours, add {FAKE_ADDRESSES} to FSR_ALLOW_HOSTS"
            )
        if internal or closed:
            raise UnreadableError(f"{host} is a private address; to read it, add it to FSR_ALLOW_HOSTS")
        return found

    def known_public(self, url: URL) -> bool:
        """Whether the URL may be told to an outside service."""
        host, port = host_of(url), port_of(url)
        found = [] if self.exempts(host, port) else self.addresses(host, port)
        return bool(found) and all(is_public(ip_address(address)) for address in found)

    def _opens(self, address: IPv4Address | IPv6Address) -> bool:
        try:
            return any(address in ip_network(entry, strict=False) for entry in self.allow_hosts if "/" in entry)
        except ValueError:
            raise FsrError("FSR_ALLOW_HOSTS takes hosts and networks, such as wiki.corp or 10.1.0.0/16") from None
