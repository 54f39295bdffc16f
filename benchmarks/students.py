"""Simulated students: real websocket connections on loopback that speak Streamlit's protocol."""

import asyncio
import json
import random
import time
from collections.abc import Mapping

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from pgm_lab.settings.shared import N_TRAIN

PAUSE = 5  # seconds between two changes
OVERDUE, SLOW = 0.7, 1.0  # as in assets/stage/streamlit.js
FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)
SIZES = [size for size in N_TRAIN.stops if 20 <= size <= 2000]


class Student:
    """Moves the page's recomputing slider: Training samples in the lab, the only one in the baseline."""

    def __init__(self, url: str, seed: int, link: str = "", page: str = "") -> None:
        self.address = url.replace("http", "ws", 1) + "/_stcore/stream"
        self.link, self.page, self.random = f"seed={seed}&{link}", page, random.Random(seed)
        self.waits: list[float] = []
        self.errors = self.sent = 0
        self.stage = self.whole_page = self.fragment = self.slider = self.page_hash = ""
        self.answered = asyncio.Event()

    async def join(self) -> None:
        self.socket = await connect(
            self.address, subprotocols=["streamlit"], max_size=None, ping_interval=None, open_timeout=120, proxy=None
        )
        self.listener = asyncio.create_task(self._listen())
        await self._send(BackMsg())
        await self.answered.wait()

    async def leave(self) -> None:
        self.listener.cancel()
        await self.socket.close()

    async def change_slowly(self, seconds: float, *, by_seed: bool = False) -> None:
        end = time.monotonic() + seconds
        await asyncio.sleep(self.random.uniform(0, PAUSE))
        while time.monotonic() < end:
            self.waits.append(await self.change({"seed": str(self.random.randrange(2**32))} if by_seed else None))
            await asyncio.sleep(max(0, PAUSE - self.waits[-1]))

    async def drag(self, seconds: float) -> None:
        """Two seconds of dragging in every five, by the stage's rules. Only the wait after release is recorded."""
        end, last_wait = time.monotonic() + seconds, 0.0
        await asyncio.sleep(self.random.uniform(0, PAUSE))
        while time.monotonic() < end:
            release = time.monotonic() + 2
            while time.monotonic() < release and last_wait <= SLOW:
                try:
                    last_wait = await asyncio.wait_for(self.change(), OVERDUE)
                except TimeoutError:
                    last_wait = 2 * OVERDUE
            await asyncio.sleep(max(0, release - time.monotonic()))
            last_wait = await self.change()
            self.waits.append(last_wait)
            await asyncio.sleep(max(0, PAUSE - 2 - last_wait))

    async def change(self, changes: Mapping[str, str] | None = None) -> float:
        message, start = BackMsg(), time.monotonic()
        widget = message.rerun_script.widget_states.widgets.add()
        self.sent += 1
        if self.stage:
            wanted = changes or {"n_train": str(self.random.choice(SIZES))}
            aim = {"place": self.page or "overfitting", "subject": {}}
            event = {"actions": [{"number": self.sent, "changes": wanted, "aim": aim}]}
            stage_only = not changes and self.answered.is_set()  # as in the browser, overtaking reruns the page
            message.rerun_script.fragment_id = self.fragment if stage_only else ""
            widget.id, widget.json_trigger_value = (
                self.stage if stage_only else self.whole_page,
                json.dumps([{"event": "event", "value": event}]),
            )
        else:
            widget.id = self.slider
            widget.double_array_value.data.append(self.random.randrange(100))
        await self._send(message)
        await asyncio.wait_for(self.answered.wait(), 300)
        return time.monotonic() - start

    async def _send(self, message: BackMsg) -> None:
        rerun = message.rerun_script
        rerun.query_string, rerun.page_name, rerun.page_script_hash = self.link, self.page, self.page_hash
        self.answered.clear()
        await self.socket.send(message.SerializeToString())

    async def _listen(self) -> None:
        """A change is answered when its rerun has finished, and in the lab has shown the scene for it."""
        shown = 0
        async for frame in self.socket:
            message = ForwardMsg.FromString(frame)
            element = message.delta.new_element
            self.page_hash = message.navigation.page_script_hash or self.page_hash
            self.slider = element.slider.id or self.slider
            self.errors += element.HasField("exception") or element.HasField("alert")
            if element.bidi_component.component_name == "pgm_lab_page":
                self.whole_page = _make_trigger_id(element.bidi_component.id, "events")
            if element.bidi_component.component_name == "pgm_lab_stage":
                self.fragment = message.delta.fragment_id
                self.stage = _make_trigger_id(element.bidi_component.id, "events")
                shown = int(element.bidi_component.bytes.rpartition(b":")[2][:-1])
            if (
                message.HasField("script_finished")
                and message.script_finished in FINISHED
                and (shown == self.sent or not self.stage)
            ):
                self.answered.set()
