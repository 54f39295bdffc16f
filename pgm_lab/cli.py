"""The `pgm-lab` command."""

import argparse
import os
import runpy
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Sequence
from pathlib import Path

from pgm_lab.network_address import EVERY_INTERFACE, is_local, own_addresses, url
from pgm_lab.paths import OWN_LESSONS, SITE
from pgm_lab.shell.internals import QUIET_START

USUAL_PORTS = range(8501, 8601)
CLASS_UPLOAD_MB = 10  # every student's upload stays in the server's memory


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="pgm-lab", description="Start PGM Lab and open it in the browser.")
    parser.add_argument(
        "--host", default="127.0.0.1", help="where to listen; 0.0.0.0 serves a class (default: this machine only)"
    )
    parser.add_argument("--port", type=int, help="default: the first free port from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="also serve the lesson files in this folder")
    key = parser.add_subparsers(dest="command").add_parser("key", help="write an assignment's answer key as CSV")
    key.add_argument("assignment", help="a lesson file, or the name of a built-in one such as homework-1")
    key.add_argument("seeds", type=int, nargs="+", help="the students' seeds")
    options = parser.parse_args(arguments)
    if options.lessons:
        if not options.lessons.is_dir():
            parser.error(f"--lessons: {options.lessons} is not a folder")
        os.environ[OWN_LESSONS] = str(options.lessons.resolve())
    if options.command == "key":
        write_key(options.assignment, options.seeds)
        return
    try:
        port = free_port(options.host, USUAL_PORTS if options.port is None else [options.port])
    except (OSError, OverflowError) as error:
        parser.exit(1, f"pgm-lab: cannot listen on {options.host}: {error}. Choose another --host or --port.\n")
    serve(options.host, port, open_browser=not options.no_browser)


def write_key(assignment: str, seeds: Sequence[int]) -> None:
    from pgm_core import InputError
    from pgm_core.formats.export import table_bytes
    from pgm_lab.course.lesson import lesson_files
    from pgm_lab.course.marking import answer_key

    try:
        sys.stdout.buffer.write(table_bytes(answer_key(lesson_files().get(assignment, Path(assignment)), seeds)))
    except InputError as error:
        sys.exit(f"pgm-lab: {error}")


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
    if open_browser:
        here = "localhost" if host in EVERY_INTERFACE else host
        threading.Thread(target=_open_when_ready, args=(here, port), daemon=True).start()
    print(f"{greeting(host, port)}\nPress Ctrl+C to stop.", flush=True)
    flags = [f"--server.address={host}", f"--server.port={port}"]
    if not is_local(host) and "STREAMLIT_SERVER_MAX_UPLOAD_SIZE" not in os.environ:
        flags.append(f"--server.maxUploadSize={CLASS_UPLOAD_MB}")
    os.environ.update(QUIET_START)
    sys.argv = ["streamlit", "run", str(SITE / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")  # as `python -m streamlit` does


def _open_when_ready(host: str, port: int) -> None:
    for _ in range(300):
        try:
            socket.create_connection((host, port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(url(host, port))
            return
