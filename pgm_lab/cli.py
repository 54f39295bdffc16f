"""The `pgm-lab` command."""

import argparse
import socket
import threading
import time
import webbrowser
from collections.abc import Sequence

from pgm_lab.network_address import EVERY_INTERFACE, own_addresses, url
from pgm_lab.paths import SITE

USUAL_PORTS = range(8501, 8601)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="pgm-lab", description="Start PGM Lab and open it in the browser.")
    parser.add_argument(
        "--host", default="127.0.0.1", help="where to listen; 0.0.0.0 serves a class (default: this machine only)"
    )
    parser.add_argument("--port", type=int, help="default: the first free port from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args(arguments)
    try:
        port = free_port(options.host, USUAL_PORTS if options.port is None else [options.port])
    except (OSError, OverflowError) as error:
        parser.exit(1, f"pgm-lab: cannot listen on {options.host}: {error}. Choose another --host or --port.\n")
    serve(options.host, port, open_browser=not options.no_browser)


def free_port(host: str, ports: Sequence[int]) -> int:
    for port in ports:
        try:
            with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
                return int(probe.getsockname()[1])
        except OSError:
            if port == ports[-1]:
                raise
    raise OSError("no port to try")


def greeting(host: str, port: int) -> str:
    if host not in EVERY_INTERFACE:
        return f"PGM Lab is at {url(host, port)}"
    shared = (
        " or ".join(url(address, port) for address in own_addresses()) or "no address: this machine is on no network"
    )
    return f"PGM Lab is at {url('localhost', port)}\nShare with the class: {shared}"


def serve(host: str, port: int, *, open_browser: bool) -> None:
    from streamlit.web.cli import main as streamlit  # slow to import, and --help does not need it

    if open_browser:
        here = "localhost" if host in EVERY_INTERFACE else host
        threading.Thread(target=_open_when_ready, args=(here, port), daemon=True).start()
    print(f"{greeting(host, port)}\nPress Ctrl+C to stop.", flush=True)
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    streamlit(["run", str(SITE / "app.py"), *flags], prog_name="streamlit")


def _open_when_ready(host: str, port: int) -> None:
    for _ in range(300):
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(url(host, port))
            return
