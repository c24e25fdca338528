"""Keeps links from search results away from this machine and its network."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

PRIVATE = "a private address"
BLOCKED = "a blocked site"

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_LOCAL_NAMES = ("localhost", "local", "internal", "lan", "home.arpa")


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet, also when an IPv6 one wraps an IPv4 one."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(ip) & 0xFFFF_FFFF) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def host_of(url: str) -> str:
    """The host in lower case, or nothing if this is no plain http(s) address."""
    try:
        parts = urlsplit(url)
        plain = parts.scheme in ("http", "https") and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        return ""
    # Browsers and HTTP libraries disagree on where a host with a backslash ends.
    clean = url.isprintable() and not {"\\", " ", "%"} & set(parts.netloc)
    return (parts.hostname or "").rstrip(".") if plain and clean else ""


def within(host: str, domains: Collection[str]) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)


def is_allowed(host: str, allowed: Collection[str]) -> bool:
    return host.rstrip(".").removeprefix("www.") in allowed


def refusal(url: str, allowed: Collection[str]) -> str | None:
    """Why a link must not be followed, as far as its text tells. The connection checks the address itself."""
    host = host_of(url)
    if not host:
        return "not an http(s) address"
    try:
        public = is_public(host)
    except ValueError:
        # A name that ends in a number is an address in disguise, such as 0x7f.1.
        public = "." in host and not within(host, _LOCAL_NAMES) and not host.rpartition(".")[2][:1].isdigit()
    return None if public or is_allowed(host, allowed) else PRIVATE
