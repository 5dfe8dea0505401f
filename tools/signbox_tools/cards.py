"""A model's card: its sources, its terms and how well it does."""

from collections.abc import Iterable, Sequence

from signbox_tools.data.sources import source_named
from signbox_tools.evaluation.figures import Figure

_ACCURACY = "## Accuracy\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def new_card(title: str, about: str, sources: Iterable[str]) -> bytes:
    credits = table(
        ("Data set", "By", "Terms"),
        ((f"`{n}`", source_named(n).credit, source_named(n).terms) for n in sources),
    )
    unmeasured = "Not measured yet: `signbox-tools evaluate --card` fills this in.\n"
    return f"# {title}\n\n{about}\n\n## Sources\n\n{credits}\n{_ACCURACY}\n{unmeasured}".encode()


def with_accuracy(card: bytes, command: str, figures: Iterable[Figure], more: str = "") -> bytes:
    rows = ((figure.title + " (**simulated**)" * figure.simulated, figure.value) for figure in figures)
    method = f"From `{command}`; docs/accuracy.md has the method. Unsure or undetected counts as wrong."
    head = card.decode().partition(_ACCURACY)[0]
    return f"{head}{_ACCURACY}\n{method}\n\n{table(('Test', 'Result'), rows)}{more}".encode()
