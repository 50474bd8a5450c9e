"""Keeps downloads to public addresses, for a URL from someone who must not reach into the server's own network."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from ipaddress import IPv6Address, ip_address, ip_network

import httpx

from daywise.formats.messages.faults import PrivateAddress
from daywise.programme import DaywiseError

_GUARDED = ContextVar("guarded", default=False)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")


@contextmanager
def guarding(on: bool = True) -> Iterator[None]:
    """While it is on, every download in this thread or task, however it comes about, reaches only public addresses."""
    token = _GUARDED.set(on)
    try:
        yield
    finally:
        _GUARDED.reset(token)


def is_guarded() -> bool:
    return _GUARDED.get()


def is_public(text: str) -> bool:
    """Whether an IP address is one of the internet's, also where it is an IPv4 address in IPv6's clothes."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        carried = ip_address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour
        if carried:
            return is_public(str(carried))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast


class PublicTransport(httpx.HTTPTransport):
    """Looks each request's host up once and connects to the address that it checked, so a second answer cannot differ.

    It uses no proxy, which would look the name up for itself.
    """

    def __init__(self) -> None:
        # Connections are pooled by address, and one that was verified for a name must not serve another.
        super().__init__(limits=httpx.Limits(max_keepalive_connections=0))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        *others, last = _public_addresses(request.url.raw_host.decode())
        for address in others:
            try:
                return super().handle_request(_sent_to(address, request))
            except (httpx.ConnectError, httpx.ConnectTimeout):
                continue
        return super().handle_request(_sent_to(last, request))


def _public_addresses(host: str) -> list[str]:
    try:
        answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise httpx.ConnectError(str(error)) from None
    addresses = [str(answer[4][0]) for answer in answers]
    if not all(map(is_public, addresses)):
        raise DaywiseError(PrivateAddress())
    return addresses


def _sent_to(address: str, request: httpx.Request) -> httpx.Request:
    """The name stays in the Host header, and is what the certificate must be for."""
    extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
    url = request.url.copy_with(host=address)
    return httpx.Request(request.method, url, headers=request.headers, stream=request.stream, extensions=extensions)
