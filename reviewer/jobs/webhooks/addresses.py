"""Where a webhook may be sent. The server must not be a way into the network that it sits in."""

import socket
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings

from reviewer.refusals import Invalid

LONGEST_URL = 2000
LONGEST_HOST = 253
LOOKUP_SECONDS = 5
PORTS = {"http": 80, "https": 443}

GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")
# Not public, although `is_global` says so in some versions of Python.
NOT_PUBLIC = [
    ip_network("168.63.129.16/32"),  # Azure's host, as its machines see it.
    ip_network("192.0.0.0/24"),  # Protocol assignments.
    ip_network("192.88.99.0/24"),  # 6to4 relays.
    ip_network("224.0.0.0/4"),  # Multicast.
    ip_network("2002::/16"),  # 6to4, which can wrap any IPv4 address.
    ip_network("3fff::/20"),  # Documentation.
]

Address = IPv4Address | IPv6Address


class Target(NamedTuple):
    is_secure: bool
    host: str
    port: int
    path: str  # With the query.


def locate(url: str) -> tuple[Target, list[Address]]:
    """Connect only to the addresses returned: a second lookup might give others."""
    target = parse(url)
    addresses = _look_up(target.host)
    check(target, addresses, private_hosts=settings.WEBHOOK_PRIVATE_HOSTS)
    return target, addresses


def parse(url: str) -> Target:
    if len(url) > LONGEST_URL:
        raise Invalid(f"The address is longer than {LONGEST_URL} characters.")
    if not all("!" <= character <= "~" and character != "\\" for character in url):
        raise Invalid("The address must be in ASCII, with no spaces or backslashes.")
    malformed = Invalid("The address must look like https://example.com/hooks.")
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
        host.encode("idna")  # Refuses an empty or overlong label.
    except ValueError:
        raise malformed from None
    if parts.scheme not in PORTS or not 0 < len(host) <= LONGEST_HOST or port == 0 or "#" in url:
        raise malformed
    if "@" in parts.netloc:
        raise Invalid("The address must not hold a name or password. Each delivery is signed.")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(parts.scheme == "https", host, port or PORTS[parts.scheme], path)


def check(target: Target, addresses: Sequence[Address], *, private_hosts: Iterable[str]) -> None:
    public = [is_public(address) for address in addresses]
    if not all(public) and _plain(target.host) not in map(_plain, private_hosts):
        raise Invalid(
            f"{target.host} is a private address, or leads to one. "
            "To allow it, add it to CLAIMDESK_WEBHOOK_PRIVATE_HOSTS."
        )
    if any(public) and not target.is_secure:
        raise Invalid("A public address must begin with https://.")


def is_public(address: Address) -> bool:
    if address in NAT64:  # How a network with only IPv6 reaches IPv4.
        address = IPv4Address(address.packed[-4:])
    if address.version == 6 and address not in GLOBAL_UNICAST:
        return False
    return address.is_global and not any(address in network for network in NOT_PUBLIC)


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def _look_up(host: str) -> list[Address]:
    lookups = ThreadPoolExecutor(1)  # The resolver has no time limit of its own.
    try:
        return [ip_address(each) for each in lookups.submit(resolve, host).result(LOOKUP_SECONDS)]
    except OSError:
        raise Invalid(f"The name {host} could not be found.") from None
    finally:
        lookups.shutdown(wait=False)


def _plain(host: str) -> str:
    return host.strip(" []").rstrip(".").lower()
