"""Keeps a small screen up to date, on a thread of its own: a slow bus only skips pictures."""

import logging
import threading
import time
from collections.abc import Callable

from PIL import Image

from signbox.conversation.view import View
from signbox.panel.render import Renderer
from signbox.panel.screens import Screen

_PERIOD_S = 0.08
_PAGE_S = 3.0


def show_on(screen: Screen, render: Renderer, latest: Callable[[], View], stopping: threading.Event) -> None:
    shown, is_failing = None, False
    message, message_t = None, 0.0
    while not stopping.wait(_PERIOD_S):
        view = latest()
        if view.shared.messages != message:
            message, message_t = view.shared.messages, time.monotonic()
        page = int((time.monotonic() - message_t) / _PAGE_S) if message else 0
        if (view, page) == shown:
            continue
        try:
            screen.display(render(view, page).convert(screen.mode, dither=Image.Dither.NONE))
            shown, is_failing = (view, page), False
        except Exception as error:  # noqa: BLE001 (each bus has errors of its own, and a loose wire may come back)
            if not is_failing:
                logging.getLogger(__name__).error("the panel failed (%s); trying again", type(error).__name__)
            is_failing = True
    if not is_failing:
        screen.display(Image.new(screen.mode, screen.size))  # a panel would keep the last words
