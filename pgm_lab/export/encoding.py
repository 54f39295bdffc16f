"""A scene as JSON for the browser."""

import msgspec


def encode(payload: object) -> bytes:
    """JSON for the browser. Arrays become lists, and numbers that JSON lacks become null."""
    return msgspec.json.encode(payload, enc_hook=lambda array: array.tolist())
