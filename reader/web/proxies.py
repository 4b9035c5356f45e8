"""Which proxy the system's settings choose for an address."""

import contextlib
import urllib.request
from ipaddress import ip_address, ip_network

import httpcore2
import httpx2

from reader.codes import web as codes
from reader.messages import WinnowError

# Desktops write "socks" without a version, and Python calls Windows' setting "socks4". Servers of both speak 5.
_SOCKS = ("socks", "socks4", "socks4a", "socks5", "socks5h")


class Proxies:
    """The proxy variables or, without them, the settings of Windows or macOS, as they are when this is made."""

    def __init__(self) -> None:
        self._settings = urllib.request.getproxies()
        self._exceptions = self._settings.get("no", "").lower().replace(",", " ").split()

    def choose(self, url: httpx2.URL) -> str:
        """The address of the proxy, or nothing for a direct connection."""
        proxy = self._settings.get(url.scheme) or self._settings.get("all", "")
        if not proxy and (socks := self._settings.get("socks")):
            proxy = "socks://" + socks.rpartition("://")[2]
        if not proxy or any(_covers(exception, url) for exception in self._exceptions):
            return ""
        return "" if urllib.request.proxy_bypass(url.netloc.decode()) else proxy


def _covers(exception: str, url: httpx2.URL) -> bool:
    """The forms of no_proxy that urllib lacks: "*" among others, "*.example.org", a URL, and address ranges."""
    with contextlib.suppress(ValueError):
        return ip_address(url.host) in ip_network(exception.strip("[]"), strict=False)
    if exception.startswith("*"):
        return url.host.endswith(exception[1:])
    return exception in (f"{url.scheme}://{url.host}", f"{url.scheme}://{url.netloc.decode()}")


def parse_proxy(address: str) -> httpcore2.Proxy:
    scheme, _, rest = address.rpartition("://")
    scheme = "socks5" if scheme.lower() in _SOCKS else scheme or "http"
    try:
        proxy = httpx2.Proxy(f"{scheme}://{rest}")
    except (ValueError, httpx2.InvalidURL):
        raise WinnowError(codes.BAD_PROXY()) from None  # the cause would quote the proxy's password
    return httpcore2.Proxy(str(proxy.url), auth=proxy.raw_auth)
