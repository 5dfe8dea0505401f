"""CPU time of frames to text, against stock MediaPipe's tracking alone on the same frames."""

import contextlib
import itertools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from signbox.camera.files import open_recording
from signbox.camera.frame import Frame
from signbox.packs.pack import Pack
from signbox.spelling.speller import Speller
from signbox.tracking.eyes import Eyes
from signbox.tracking.stock import StockTracker
from signbox_tools.data.playback import AS_RECORDED, Playback

Clips = Iterator[Iterator[Frame]]
# The two take turns by this many frames, so that both meet the same machine.
_TURN = 60
_IDLE_FRAMES = 600


@dataclass(frozen=True)
class Cost:
    frames: int
    ours_s: float
    stock_s: float
    stock_version: str


def video_frames(path: Path, playback: Playback = AS_RECORDED) -> Iterator[Frame]:
    return (item for item in playback(open_recording(path)).items if isinstance(item, Frame))


def restless(empty: Frame, count: int = _IDLE_FRAMES) -> Iterator[Frame]:
    """One picture as a poor camera would film it: sensor noise, 5% flicker and a pixel of shake."""
    rng = np.random.default_rng(0)
    for number in range(count):
        shake = np.column_stack([np.eye(2), rng.uniform(-1, 1, 2)])
        shaken = cv2.warpAffine(empty.rgb, shake, empty.size_px, borderMode=cv2.BORDER_REPLICATE)
        noisy = shaken * np.float32(rng.uniform(0.95, 1.05)) + 4 * rng.standard_normal(shaken.shape, np.float32)
        yield Frame(number / 30, noisy.clip(0, 255).astype(np.uint8))


def cases(data: Path) -> dict[str, Callable[[], Clips]]:
    def videos(pattern: str, playback: Playback = AS_RECORDED) -> Callable[[], Clips]:
        return lambda: (video_frames(path, playback) for path in sorted(data.glob(pattern)))

    if data.is_file():
        return {data.name: lambda: iter([video_frames(data)])}
    return {
        "spelling": videos("asl-spelling/words/*.mp4"),
        "fluent": videos("asl-spelling/words/*.mp4", Playback(speed=4)),
        "one-hand": videos("one-hand/*.mp4"),
        "two-hands": videos("not-signing/gesturing.mp4"),
        "idle": lambda: (restless(next(video_frames(path))) for path in data.glob("not-signing/room.mp4")),
    }


def measure(clips: Clips, pack: Pack) -> Cost:
    frames, ours_s = 0, 0.0
    with contextlib.closing(StockTracker()) as stock, contextlib.closing(Eyes.open()) as eyes:
        for clip in clips:
            stock.reset()
            eyes.reset()
            speller = Speller(pack)
            while turn := list(itertools.islice(clip, _TURN)):
                started_s = time.process_time()  # of every thread
                for frame in turn:
                    speller.feed(eyes.see(frame))
                    speller.guess()
                ours_s += time.process_time() - started_s
                for frame in turn:
                    stock.track(frame)
                frames += len(turn)
        return Cost(frames, ours_s, stock.cpu_s, stock.version)
