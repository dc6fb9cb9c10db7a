"""The rule about private addresses. Nothing here connects, or asks a real resolver."""

import socket
import threading
from ipaddress import IPv4Address, ip_address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewer.jobs.webhooks import addresses
from reviewer.jobs.webhooks.addresses import Target, is_public, locate, parse
from reviewer.refusals import Invalid

PUBLIC = "93.184.216.34"
PRIVATE = [
    *("0.0.0.0", "0.1.2.3", "10.0.0.1", "100.64.0.1", "100.127.255.254", "127.0.0.1", "127.9.9.9"),
    *("169.254.0.1", "172.16.0.1", "172.31.255.255", "192.0.0.100", "192.0.2.1", "192.168.1.1"),
    *("198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("::", "::1", "::10.0.0.1", "::ffff:10.0.0.1", f"::ffff:{PUBLIC}", "64:ff9b::10.0.0.1"),
    *("64:ff9b:1::1", "2001::1", "2001:db8::1", "2002:a00:1::", "fc00::1", "fd12::1", "fe80::1"),
    *("fe80::1%eth0", "fec0::1", "ff0e::1"),
]


@pytest.fixture(autouse=True)
def names(monkeypatch):
    names = {}

    def resolve(host):
        if host not in names:
            raise socket.gaierror
        return names[host]

    monkeypatch.setattr(addresses, "resolve", resolve)
    return names


@pytest.mark.parametrize("address", PRIVATE)
def test_a_name_with_any_private_address_is_refused(names, address):
    names["hooks.example"] = [PUBLIC, address]
    with pytest.raises(Invalid, match="CLAIMDESK_WEBHOOK_PRIVATE_HOSTS"):
        locate("https://hooks.example/")


@pytest.mark.parametrize("address", [PUBLIC, "100.128.0.1", "172.32.0.1", "2606:2800::1"])
def test_a_public_address_needs_https_even_if_its_host_is_listed(names, settings, address):
    names["hooks.example"] = [address]
    assert locate("https://hooks.example")[1] == [ip_address(address)]
    settings.WEBHOOK_PRIVATE_HOSTS = ["hooks.example"]
    with pytest.raises(Invalid, match="https"):
        locate("http://hooks.example")


@given(st.ip_addresses(v=4))
def test_wrapping_an_address_in_ipv6_never_makes_it_public(address):
    assert is_public(ip_address(f"64:ff9b::{address}")) == is_public(IPv4Address(address))
    assert not is_public(ip_address(f"::ffff:{address}"))
    assert not is_public(ip_address(0x2002 << 112 | int(address) << 80))


def test_only_the_very_hosts_that_are_listed_may_be_private(names, settings):
    settings.WEBHOOK_PRIVATE_HOSTS = ["Bus.Internal", " [fd12::1]"]
    others = ["sub.bus.internal", "bus.internal.example", "10.0.0.1", "167772161"]
    names.update({host: ["10.0.0.1"] for host in ["bus.internal", *others]})
    names["fd12::1"] = ["fd12::1"]
    assert locate("http://BUS.internal:81/a?b=c")[0] == Target(False, "bus.internal", 81, "/a?b=c")
    assert locate("https://[fd12::1]")[0] == Target(True, "fd12::1", 443, "/")
    for host in others:
        with pytest.raises(Invalid, match="private"):
            locate(f"https://{host}/")


def test_a_name_that_is_unknown_or_slow_to_find_is_refused(monkeypatch):
    with pytest.raises(Invalid, match="could not be found"):
        locate("https://nowhere.example")
    answered = threading.Event()
    monkeypatch.setattr(addresses, "resolve", lambda host: answered.wait())
    monkeypatch.setattr(addresses, "LOOKUP_SECONDS", 0.01)
    with pytest.raises(Invalid, match="could not be found"):
        locate("https://slow.example")
    answered.set()


@pytest.mark.parametrize(
    "url",
    [
        *("", "hooks.example", "ftp://hooks.example", "https://", "https://[::1", "https://a..b"),
        *("https://a.example:0", "https://a.example:99999", "https://a.example:x"),
        *("https://me:word@a.example", "https://a.example\\@b.example", "https://a.example/#b"),
        *("https://a.example/\r\nHost: b", "https://a.example/a b", "https://é.example"),
        pytest.param("https://a.example/" + "a" * 2000, id="long"),
    ],
)
def test_a_malformed_address_is_refused(url):
    with pytest.raises(Invalid, match="The address"):
        parse(url)
