"""The main loop: frames to hands to the conversation. Screens only ever read its latest state."""

import threading
import time
from dataclasses import dataclass

import numpy as np

from signbox.camera.frame import Frame
from signbox.camera.live import LiveSource
from signbox.conversation.actions import Action
from signbox.conversation.conversation import Conversation
from signbox.conversation.framing import Framing
from signbox.conversation.view import View
from signbox.hands import Hands
from signbox.packs.pack import Pack
from signbox.system.studio import Studio
from signbox.tracking.eyes import Eyes

_WAIT_S = 0.1
_STALLED_S = 2.0
SOURCE_ENDED = "source_ended"


@dataclass(frozen=True, eq=False)
class Sight:
    seen: Hands
    rgb: np.ndarray | None  # none for simulated hands and landmark files


class Appliance:
    def __init__(self, source: LiveSource, eyes: Eyes, pack: Pack, conversation: Conversation) -> None:
        self.pack = pack
        self.studio: Studio | None = None  # while there is one, the hands are not part of a conversation
        self.sight: Sight | None = None
        self.frames = 0
        self._source, self._eyes, self._conversation = source, eyes, conversation
        self._framing = Framing()
        self._lock = threading.Lock()
        self._frame_t = time.monotonic()
        self._publish()

    @property
    def is_healthy(self) -> bool:
        return self.frames > 0 and self._camera_fault() is None

    def act(self, action: Action) -> None:
        with self._lock:
            self._conversation.act(action, time.monotonic())
            self._publish()

    def use(self, pack: Pack) -> None:
        with self._lock:
            self._conversation.use(pack)
            self.pack = pack

    def run(self, stopping: threading.Event) -> None:
        self._source.start()
        while not stopping.is_set():
            self._step()

    def _step(self) -> None:
        item = self._source.take(_WAIT_S)
        sight = Sight(self._eyes.see(item), item.rgb if isinstance(item, Frame) else None) if item else None
        with self._lock:
            now = time.monotonic()
            if studio := self.studio:
                studio.see(sight.seen if sight else None, now)
            if sight:
                self.sight, self._frame_t, self.frames = sight, now, self.frames + 1
                seen = Hands(sight.seen.t, sight.seen.size_px) if studio else sight.seen
                self._conversation.see(seen, now, self._framing(sight.rgb, sight.seen))
            elif self.sight and self._camera_fault():
                self.sight = None
                self._conversation.lose_sight()
            self._conversation.tick(now)
            self._publish()

    def _camera_fault(self) -> str | None:
        if self._source.fault or self._source.has_ended:
            return self._source.fault or SOURCE_ENDED
        is_stalled = time.monotonic() - self._frame_t > _STALLED_S + 2 * self._source.is_simulated
        return "the camera gives no frames" if is_stalled else None

    def _publish(self) -> None:
        self.view: View = self._conversation.view(self._camera_fault(), self._source.is_simulated)
