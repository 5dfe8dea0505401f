import shutil

import numpy as np
import pytest
from pyriemann.spatialfilters import CSP

from signbox.words import csp
from signbox.words.take import Take
from signbox_tools import cli
from signbox_tools.data.playback import InGrey
from signbox_tools.data.words import load_videos
from signbox_tools.reproduction.csp_pairs import CLASSIFIERS, pair_scores


@pytest.fixture
def trials():
    rng = np.random.default_rng(0)
    is_first = np.arange(24) % 2 == 0
    loudness = np.where(is_first[:, None], [3, 2, 1, 1, 1, 1], [1, 1, 1, 1, 2.5, 4])
    return rng.normal(size=(6, 6)) @ (rng.normal(size=(24, 6, 80)) * loudness[..., None]), is_first


def test_the_filters_are_pyriemanns(trials):
    signals, is_first = trials
    covariances = csp.covariances(signals)
    ours = csp.filters(covariances[is_first].mean(axis=0), covariances[~is_first].mean(axis=0), q=3, shrinkage=0)
    theirs = CSP(nfilter=6, metric="euclid").fit(covariances, is_first).filters_
    ours, theirs = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (ours, theirs))
    assert np.abs(ours @ theirs.T).max(axis=1) == pytest.approx(1)
    variances = csp.features(ours, signals)[:, :6]
    ratios = variances[is_first].mean(axis=0) / variances[~is_first].mean(axis=0)
    assert (ratios.argmax(), ratios.argmin()) == (0, 3)


def test_the_four_features():
    assert csp.features(np.eye(1), np.array([[[4.0, 0, 2, 1, 3]]])).tolist() == [[2, 4, 0, 2]]


def test_gaps_are_interpolated_and_the_clip_stretched():
    points = np.full((3, 2, 21, 3), np.nan)
    points[0, 0], points[2, 0] = 0, 4
    assert csp.signals(Take(np.arange(3.0), points), 5, axes=2).tolist() == [[0, 1, 2, 3, 4]] * 42


def test_all_ten_classifiers_separate_what_csp_separates(trials):
    scores = pair_scores(*trials, np.arange(24) // 8, 2, list(CLASSIFIERS))
    assert len(scores) == 10 and all(right >= 21 and total == 24 for right, total in scores.values())


def test_an_lsa64_folder_is_read_as_downloaded(data, tmp_path, monkeypatch, signbox):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "lsa64/all").mkdir(parents=True)
    shutil.copy(data / "lsa64/001_001_001.mp4", tmp_path / "lsa64/all")
    assert "1 in colour, 1 in greyscale" in signbox("reproduce", "csp", tmp_path / "lsa64", main=cli.main)[2]
    (clip,) = load_videos(tmp_path / "lsa64", InGrey())
    assert (clip.word, clip.signer) == ("001", "001") and clip.take.present[:, 0].mean() > 0.9


def test_the_grid_is_reported(data, tmp_path, monkeypatch, signbox):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    options = ["--pairs", 6, "--classifiers", "5NN", "--out", tmp_path]
    out = signbox("reproduce", "csp", data / "asl-words.npz", *options, main=cli.main)[1]
    assert float(out.partition("| colour | xyz | 15 | ")[2][:5]) > 0.7
    assert "6 of 861 pairs" in (tmp_path / "report.html").read_text()
