"""The addresses at which other people can reach this machine, found without asking anyone."""

import ipaddress
import socket

import psutil

EVERY_INTERFACE = ("0.0.0.0", "::")


def own_addresses() -> list[str]:
    """The IPv4 addresses of the network interfaces that are up, apart from loopback."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        if name in up
        for entry in entries
        if entry.family == socket.AF_INET
    ]
    return [address for address in found if not is_local(address) and not ipaddress.ip_address(address).is_link_local]


def is_local(host: str) -> bool:
    """Whether the name or address works on this machine only."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"
