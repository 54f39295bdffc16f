import socket

import pytest

from pgm_lab import cli


def test_a_busy_port_is_passed_over_or_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        assert cli.free_port("127.0.0.1", [port, 0]) != port
        with pytest.raises(SystemExit):
            cli.main(["--port", str(port), "--no-browser"])
    assert "Choose another --host or --port" in capsys.readouterr().err


def test_the_browser_opens_once_the_server_listens(monkeypatch):
    opened = []
    monkeypatch.setattr(cli.webbrowser, "open", opened.append)
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        cli._open_when_ready("127.0.0.1", port)
    assert opened == [f"http://127.0.0.1:{port}"]


def test_serving_a_class_prints_the_address_to_share(monkeypatch):
    monkeypatch.setattr(cli, "own_addresses", lambda: ["192.0.2.7"])
    assert "Share with the class: http://192.0.2.7:8501" in cli.greeting("0.0.0.0", 8501)
    assert "Share" not in cli.greeting("127.0.0.1", 8501)
