"""The public data sets, with their credit and terms. docs/training.md says where to get them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    credit: str
    terms: str

    @property
    def is_permissive(self) -> bool:
        return self.terms in {"MIT", "Apache-2.0", "CC0", "public domain"}


NONE_STATED = "none stated"

SOURCES = {
    "thai-poses-kku": Source("s0ngkran/apply_mediapipe_to_TFS", NONE_STATED),
    "thai-poses-kkcorr": Source("KKCORR/Fingerspelling-Interpreter", "MIT"),
    "asl-massey": Source("Barczak et al. 2011, via snrao310/ASL-Finger-Spelling-Recognition", NONE_STATED),
    "asl-crops": Source("Goutam1511/Sign-Language-Recognition-using-Scikit-Learn-and-CNN", NONE_STATED),
    "asl-digits": Source("ardamavi/Sign-Language-Digits-Dataset", "Apache-2.0"),
    "asl-lee": Source("David Lee, via thesoorajsingh/Project-S", "public domain"),
    "asl-poses-cc0": Source("borisgraudt/asl-ai", "CC0"),
    "asl-spelling": Source("SakuraGone/ASL_Finger_Spelling", NONE_STATED),
    "german-words": Source("Tachionstrahl/SignLanguageRecognition", "Apache-2.0"),
    "thai-point-on-hand": Source("s0ngkran/mediapipe_investigation", NONE_STATED),
    "asl-words": Source(
        "Li et al. 2020 (WLASL); landmarks from ethanfarah/live-fingering", "C-UDA 1.0; no commercial use"
    ),
    "thai-words": Source("SirawitN/CV2022-2_Term_Project", NONE_STATED),
    "handedness": Source("s0ngkran/mediapipe_investigation", NONE_STATED),
}


def source_named(name: str) -> Source:
    return SOURCES.get(name, Source("a local data set", "its owner's"))


def terms_of(names: list[str]) -> str:
    if all(source_named(name).is_permissive for name in names):
        return "Trained on permissively licensed data alone. The lexicon is CC BY-SA 4.0."
    return "Trained partly on data whose authors state no licence. The lexicon is CC BY-SA 4.0."
