"""Known words. They break ties and suggest; they never replace what was spelled."""

import bisect
import heapq
from collections.abc import Iterable


class Lexicon:
    def __init__(self, commonest_first: Iterable[str]) -> None:
        self._words = list(dict.fromkeys(filter(None, map(str.strip, commonest_first))))
        self._ranks = sorted(range(len(self._words)), key=self._words.__getitem__)
        self._sorted = [self._words[rank] for rank in self._ranks]

    def __contains__(self, word: str) -> bool:
        return self._first_from(word) == word

    def has_prefix(self, prefix: str) -> bool:
        return self._first_from(prefix).startswith(prefix)

    def completions(self, prefix: str, count: int = 3) -> list[str]:
        """The commonest words that go on from the prefix."""
        if not prefix:
            return []
        start = bisect.bisect_right(self._sorted, prefix)
        end = bisect.bisect_left(self._sorted, prefix + "\U0010ffff")
        return [self._words[rank] for rank in heapq.nsmallest(count, self._ranks[start:end])]

    def _first_from(self, text: str) -> str:
        index = bisect.bisect_left(self._sorted, text)
        return self._sorted[index] if index < len(self._sorted) else ""
