import json

import numpy as np
import pytest
from PIL import Image

from builders import spelling, write_lines, write_video
from signbox.camera.files import open_recording

NOISE = np.random.default_rng(0).integers(0, 255, (60, 96, 128, 3), np.uint8)


def halved(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


BAD_FILES = {
    "missing.mp4": (lambda path: None, "no such file"),
    "folder.mp4": (lambda path: path.mkdir(), "is a directory"),
    "empty.mp4": (lambda path: path.touch(), "empty"),
    "notes.txt": (lambda path: path.write_text("hello\n" * 900), "not a photo, video or landmark file"),
    "cut.mp4": (lambda path: halved(write_video(path, NOISE)), "truncated"),
    "cut-streamable.mp4": (lambda path: halved(write_video(path, NOISE, movflags="faststart")), "truncated"),
    "cut.mkv": (lambda path: halved(write_video(path, NOISE)), "truncated"),
    "cut.avi": (lambda path: halved(write_video(path, NOISE)), "truncated"),
    "cut.jpg": (lambda path: (Image.fromarray(NOISE[0]).save(path), halved(path)), "truncated"),
    "cut.png": (lambda path: (Image.fromarray(NOISE[0]).save(path), halved(path)), "truncated"),
    "huge.png": (lambda path: Image.new("1", (10_100, 10_000)).save(path), "100 megapixels"),
    "cut.jsonl": (lambda path: path.write_text('{"t": 0, "size": [6'), "line 1"),
    "long.jsonl": (lambda path: path.write_text("x" * 70_000), "64 KB"),
    "nan.jsonl": (lambda path: path.write_text('{"t": NaN, "size": [6, 4], "hands": []}'), "t:"),
    "wide.jsonl": (lambda path: path.write_text("{}", encoding="utf-16"), "UTF-8"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(name, tmp_path, signbox):
    make, cause = BAD_FILES[name]
    make(tmp_path / name)
    status, out, error = signbox("read", tmp_path / name)
    assert (status, out, error.count("\n")) == (1, "", 1)
    assert name in error and cause in error.partition(name)[2]


def test_the_other_files_still_run_after_a_bad_one(thai, tmp_path, signbox):
    good = write_lines(tmp_path / "ชื่อ ฉัน.JSONL", spelling(thai, "ค"))
    status, out, _ = signbox("read", "--json", tmp_path / "missing.mp4", good)
    bad, read = map(json.loads, out.splitlines())
    assert (status, bad.keys(), read["text"]) == (1, {"file", "error"}, "ค")
    assert read["signs"][0].keys() == {"sign", "start", "end", "confidence", "alternatives"}


def test_a_landmark_file_saved_on_windows_reads_the_same(thai, tmp_path, signbox):
    path = write_lines(tmp_path / "a.jsonl", spelling(thai, "กา"))
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert signbox("read", path)[:2] == (0, "กา\n")


def test_one_line_is_a_still_with_a_best_stroke(thai, tmp_path, signbox):
    frames = spelling(thai, "ล")
    files = write_lines(tmp_path / "l.jsonl", frames[25:26]), write_lines(tmp_path / "none.jsonl", frames[:1])
    lines = map(json.loads, signbox("read", "--json", *files)[1].splitlines())
    assert [(line["text"], line["best"]) for line in lines] == [("ล", "L"), ("", None)]


def test_a_photo_is_turned_as_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(NOISE[0])).save(tmp_path / "a.png", exif=exif)
    assert (next(open_recording(tmp_path / "a.png").items).rgb == NOISE[0]).all()


def test_sixteen_bits_keep_their_greys(tmp_path):
    Image.fromarray(NOISE[0, :, :, 0].astype(np.uint16) * 257).save(tmp_path / "a.png")
    assert (next(open_recording(tmp_path / "a.png").items).rgb[:, :, 1] == NOISE[0, :, :, 0]).all()


def test_an_animated_gif_is_a_video_with_its_own_times(tmp_path):
    first, *rest = map(Image.fromarray, NOISE[:3])
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=[100, 500, 100])
    assert [frame.t for frame in open_recording(tmp_path / "a.gif").items] == pytest.approx([0, 0.1, 0.6])
