"""The shipped packs on real video. These signers' letters were trained on: docs/accuracy.md has left-out figures."""

import json

import pytest


def texts(signbox, *arguments):
    return [json.loads(line)["text"] for line in signbox("read", "--json", *arguments)[1].splitlines()]


def test_letters_are_read_while_the_other_hand_rests_in_view(data, signbox):
    clips = [data / f"asl-spelling/letters/{name}.mp4" for name in ("K_0", "B_0", "T_3", "Y_3", "J_3")]
    assert texts(signbox, *clips) == list("กบตยจ")


def test_real_words_with_a_doubled_letter_and_a_moving_one(data, signbox):
    clips = [data / f"asl-spelling/{name}.mp4" for name in ("words/ALL", "words/CAR", "letters/Z_3")]
    assert texts(signbox, "--pack", "asl", *clips) == ["ALL", "CAR", "Z"]


def test_another_persons_fingertip_touches(data, signbox):
    assert texts(signbox, *(data / f"bsl-vowels/clips/{name}.mp4" for name in "AEO")) == ["ำ", "ะ", "เ"]


@pytest.mark.parametrize("name", ["gesturing", "talking"])
def test_talking_writes_no_letter_and_no_word(name, data, tmp_path, signbox):
    lines = tmp_path / "a.jsonl"
    lines.write_text(signbox("track", data / f"not-signing/{name}.mp4")[1])
    assert texts(signbox, lines) == texts(signbox, "--pack", "thai-words", "--mode", "words", lines) == [""]


def test_the_example_pack_reads_a_word(data, signbox):
    clip = data / "thai-words/ความรัก/0.mp4"
    line = json.loads(signbox("read", "--json", "--pack", "thai-words", "--mode", "words", clip)[1])
    assert line["text"] == line["best"] == "ความรัก"
