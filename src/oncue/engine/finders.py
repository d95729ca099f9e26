"""The matchers for all the patterns of one kind of event."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from oncue.matching.conditions import Finds, Key, Pattern
from oncue.matching.shell.programs import Programs

if TYPE_CHECKING:
    from oncue.matching.globs import GlobSet
    from oncue.matching.patterns import PatternSet
    from oncue.matching.shell.runs import RunsSet
    from oncue.matching.words import WordSet

# A key, a pattern and, for a path, the folder that it is relative to.
Target: TypeAlias = tuple[Key, Pattern, str]


def targets_of(finds: Finds, root: str) -> list[Target]:
    return [(finds.key, pattern, root if pattern.kind == "path" else "") for pattern in finds.patterns]


class Finders:
    """Each is built, and its library loaded, when first needed."""

    def __init__(
        self, targets: Iterable[Target], programs: Callable[[], Programs], home: str, checkouts: Sequence[str]
    ) -> None:
        self.checkouts = checkouts
        self.targets: dict[Key, set[Target]] = {}
        for target in targets:
            self.targets.setdefault(target[0], set()).add(target)
        self._programs = programs
        self._home = home
        self._texts: dict[Key, PatternSet] = {}

    def text(self, key: Key) -> "PatternSet":
        if key not in self._texts:
            from oncue.matching.patterns import PatternSet

            self._texts[key] = PatternSet(pattern for _, pattern, _ in self.targets[key] if pattern.kind != "path")
        return self._texts[key]

    @cached_property
    def words(self) -> "WordSet":
        from oncue.matching.words import WordSet

        return WordSet(pattern.text for _, pattern, _ in self.targets["words"])

    @cached_property
    def runs(self) -> "RunsSet":
        from oncue.matching.shell.runs import RunsSet

        return RunsSet((pattern.text for _, pattern, _ in self._of("runs", "ran")), self._programs())

    @cached_property
    def anchored(self) -> dict[str, list[Target]]:
        from oncue.matching.globs import anchor

        anchored = defaultdict(list)
        for target in self._of("paths", "changed"):
            _, pattern, root = target
            if pattern.kind == "path":
                anchored[anchor(pattern.text.removeprefix("!"), root, self._home)].append(target)
        return anchored

    @cached_property
    def globs(self) -> "GlobSet":
        from oncue.matching.globs import GlobSet

        return GlobSet(self.anchored)

    @cached_property
    def path_regexes(self) -> list[Target]:
        """hookify's rules name files by a regex on the absolute path."""
        return [target for target in self._of("paths") if target[1].kind == "regex"]

    def _of(self, *keys: Key) -> list[Target]:
        return [target for key in keys for target in self.targets.get(key, ())]
