"""Small builders that the tests share."""

import contextlib
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import av
import numpy as np

from signbox.camera.landmark_lines import format_line
from signbox.hands import Hand, Hands, shifted
from signbox.reading import read_recording, recogniser_for
from signbox.simulation.cast import ModelCast
from signbox.simulation.choreography import Choreography, KeyPose, unhurried
from signbox.simulation.film import film

SIGNBOX = str(Path(sys.executable).with_name("signbox"))
ROOT = Path(__file__).parents[1]


def stage(pack, pace=unhurried):
    return Choreography(pack.alphabet, ModelCast(pack.poses), pace)


def spelling(pack, text, mode="spell", fps=30):
    return list(film(stage(pack).spell(text, mode).lower(0.1).keys, fps))


def holding(pack, *poses, seconds=0.6):
    """Each pose is a handshape and its place, in palm lengths."""
    keys, away = [], shifted(pack.poses["5"].points(), 20j)
    for number, (shape, place) in enumerate(poses):
        hand, start = shifted(pack.poses[shape].points(), place), number * (seconds + 0.25)
        keys += [KeyPose(start, hand, away), KeyPose(start + seconds, hand, away)]
    return list(film(keys))


def gesture(pack, shape, path, seed=0, second_hand=False):
    """A made-up word sign: a handshape that travels through some places, a little differently each time."""
    rng = np.random.default_rng(seed)
    points = pack.poses[shape].points()
    keys = []
    for number, place in enumerate([path[0] + 12j, *path, path[-1] + 12j, path[-1] + 12j]):
        hand = shifted(points, place + complex(*rng.normal(0, 0.06, 2)))
        keys.append(KeyPose(number * 0.5, hand, hand * (-1, 1, 1) if second_hand else shifted(hand, 30j)))
    return list(film(keys))


def both_hands_open(pack, seconds):
    hand = shifted(pack.poses["5"].points(), -2 + 1j)
    return list(film([KeyPose(t, hand, hand * (-1, 1, 1)) for t in (0, seconds)]))


def moved(frames, change):
    return [replace(seen, hands=tuple(Hand(change(hand.points_px)) for hand in seen.hands)) for seen in frames]


def one_after_another(*clips):
    frames = []
    for clip in clips:
        start = frames[-1].t + 1 / 30 if frames else 0
        frames += [replace(seen, t=seen.t + start) for seen in clip]
    return frames


def nobody(seconds):
    return [Hands(t, (760, 570)) for t in np.arange(0, seconds, 1 / 30).tolist()]


def read(pack, frames, mode="spell", convention=None):
    return read_recording(recogniser_for(pack, mode, convention), frames)


def write_lines(path, frames):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{format_line(seen)}\n" for seen in frames))
    return path


def write_video(path, pictures, codec="mpeg4", **options):
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, 30)
        stream.height, stream.width = pictures[0].shape[:2]
        stream.bit_rate = 4_000_000
        for picture in pictures:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")))
        container.mux(stream.encode())
    return path


def eventually(check, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


@contextlib.contextmanager
def running(folder, source, config=""):
    """The real command, at home in `folder`. Gives the words of its first line, which hold its addresses."""
    (folder / "config.toml").write_text(config)
    command = [SIGNBOX, "run", "--source", str(source), "--port", "0", "--config", "config.toml"]
    environment = {"HOME": str(folder), "TMPDIR": str(folder), "PATH": "/usr/bin:/bin"}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, text=True, cwd=folder, env=environment
        ) as process,
    ):
        try:
            addresses = [word for word in process.stdout.readline().split() if word.startswith("http")]
            assert addresses, (folder / "log").read_text()
            yield addresses
        finally:
            process.terminate()
            log.write(process.communicate(timeout=20)[0])
    assert process.returncode == 0, (folder / "log").read_text()


class Listener:
    """A voice that only remembers what it was asked to say."""

    is_speaking = False
    fault = None

    def __init__(self):
        self.heard = []

    def say(self, parts):
        self.heard.append(list(parts))

    def hush(self):
        pass
