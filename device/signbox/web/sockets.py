"""A page's live connection: its actions in, and the latest state out, at the page's own pace."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable

import cv2
from aiohttp import WSCloseCode, WSMsgType, web
from pydantic import ValidationError

from signbox.errors import SignboxError
from signbox.system.appliance import Sight
from signbox.validation import first_problem

MAX_CONNECTIONS = 16
_MAX_ACTION_BYTES = 32 * 1024
_PERIOD_S = 1 / 30
_PREVIEW_SIDE_PX = 480
_WANTS_PICTURE = "picture"


def _picture(sight: Sight) -> bytes:
    """A JSON line with the hands, then the JPEG that they were found in, if there is one."""
    hands = [hand.points_px[:, :2].round().tolist() for hand in sight.seen.hands]
    header = json.dumps({"size": sight.seen.size_px, "hands": hands}).encode() + b"\n"
    if sight.rgb is None:
        return header
    scale = min(_PREVIEW_SIDE_PX / max(sight.seen.size_px), 1)
    small = cv2.cvtColor(cv2.resize(sight.rgb, None, fx=scale, fy=scale), cv2.COLOR_RGB2BGR)
    return header + cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 70))[1].tobytes()


async def _obey(socket: web.WebSocketResponse, act: Callable[[str], Awaitable[None]], text: str) -> None:
    try:
        await act(text)
    except (ValidationError, SignboxError) as error:
        with contextlib.suppress(ConnectionError):
            await socket.send_json(
                {"error": first_problem(error) if isinstance(error, ValidationError) else str(error)}
            )


class Connections:
    def __init__(self) -> None:
        self._open: set[web.WebSocketResponse] = set()

    async def close_all(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY, drain=False) for socket in self._open))

    async def serve(
        self,
        request: web.Request,
        state: Callable[[], object],
        act: Callable[[str], Awaitable[None]],
        sight: Callable[[], Sight | None] = lambda: None,
    ) -> web.WebSocketResponse:
        """The connection ends when `state` gives None."""
        if len(self._open) >= MAX_CONNECTIONS:
            raise web.HTTPServiceUnavailable(text=f"over the limit of {MAX_CONNECTIONS} page connections")
        socket = web.WebSocketResponse(timeout=1, heartbeat=10, max_msg_size=_MAX_ACTION_BYTES, compress=False)
        wants_picture = asyncio.Event()
        self._open.add(socket)
        try:
            await socket.prepare(request)
            # If sending fails, the connection ends: a page must never go on showing a stale view.
            async with asyncio.TaskGroup() as tasks:
                sender = tasks.create_task(self._send(socket, state, sight, wants_picture))
                async for message in socket:
                    if message.type is not WSMsgType.TEXT or state() is None:
                        break
                    if message.data == _WANTS_PICTURE:
                        wants_picture.set()
                    else:
                        await _obey(socket, act, message.data)
                sender.cancel()
        finally:
            self._open.discard(socket)
        return socket

    @staticmethod
    async def _send(
        socket: web.WebSocketResponse,
        state: Callable[[], object],
        sight: Callable[[], Sight | None],
        wants_picture: asyncio.Event,
    ) -> None:
        sent_state = sent_sight = None
        with contextlib.suppress(ConnectionError):
            while (current := state()) is not None:
                if current != sent_state:
                    sent_state = current
                    await socket.send_str(json.dumps({"state": current}, default=vars, ensure_ascii=False))
                # A picture is made only when the page has drawn the last, so an unwatched preview costs nothing.
                if wants_picture.is_set() and (latest := sight()) and latest is not sent_sight:
                    wants_picture.clear()
                    sent_sight = latest
                    await socket.send_bytes(_picture(latest))
                await asyncio.sleep(_PERIOD_S)
            await socket.close()
