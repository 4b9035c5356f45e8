"""Which addresses lead to this computer or its local network. Nothing here asks a name server."""

import contextlib
import socket
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

_LOCAL_DOMAINS = (".localhost", ".localdomain", ".local", ".internal", ".home.arpa", ".lan", ".home", ".corp")
# Their last 32 bits are the IPv4 address that a packet ends up at: NAT64, mapped, translated and compatible.
_IPV4_CARRIERS = tuple(map(IPv6Network, ("64:ff9b::/96", "::ffff:0:0/96", "::ffff:0:0:0/96", "::/96")))
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_ISATAP_MARKERS = (b"\x00\x00\x5e\xfe", b"\x02\x00\x5e\xfe")


def is_private_address(text: str) -> bool:
    """Whether an IP address is anything but one computer on the internet."""
    return _is_private(ip_address(text))


def _is_private(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return not address.is_global or address.is_multicast
    last_bits = IPv4Address(address.packed[12:])
    if any(address in carrier for carrier in _IPV4_CARRIERS):
        return _is_private(last_bits)
    if address.sixtofour:
        return _is_private(address.sixtofour)
    if address.packed[8:12] in _ISATAP_MARKERS and _is_private(last_bits):
        return True
    return address not in _GLOBAL_UNICAST or not address.is_global


def is_private_name(host: str) -> bool:
    """Whether the spelling of a host shows it to be private. Behind a proxy nothing more can be known."""
    host = host.lower().rstrip(".")
    with contextlib.suppress(ValueError):
        return is_private_address(host)
    with contextlib.suppress(OSError, ValueError):  # 127.1, 0x7f.0.0.1 and 2130706433 are addresses too
        return is_private_address(socket.inet_ntoa(socket.inet_aton(host)))
    return "." not in host or host.endswith(_LOCAL_DOMAINS)
