"""When a part is needed: what its headings are about, and the files, commands and terms that it names."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oncue.authoring.convert.commands import CODE_SPAN, Commands
from oncue.authoring.convert.files import Files, outermost
from oncue.authoring.convert.parts import Part
from oncue.authoring.convert.terms import Terms, distinct
from oncue.authoring.convert.vocabulary import Topic, vocabulary

_MOST_OF_A_KIND = 40
_LANGUAGES = ("python", "typescript", "javascript", "rust", "ruby", "kotlin", "csharp")
_SYMBOL = re.compile(r"[a-z][A-Z]|\w\(|[a-z]_[a-z]|::")
_DIRECTIVE = re.compile(
    r"\b(?:must|should|always|never|avoid|prefer|do not|don't|required?)\b|必须|禁止|不要|始终", re.IGNORECASE
)


class Triggers(NamedTuple):
    words: tuple[str, ...] = ()
    runs: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()  # globs that count only when the file is changed

    @property
    def on_calls(self) -> bool:
        return bool(self.runs or self.paths or self.writes)

    @property
    def shortened(self) -> "Triggers":
        return Triggers(*(kind[:_MOST_OF_A_KIND] for kind in self))


def joined(several: Iterable[Triggers]) -> Triggers:
    """Without the values that another makes needless."""
    words, runs, paths, writes = (
        tuple(dict.fromkeys(value for values in kind for value in values))
        for kind in zip(Triggers(), *several, strict=True)
    )
    return Triggers(distinct(words), _broadest(runs), outermost(paths), tuple(g for g in writes if g not in paths))


def _broadest(commands: Sequence[str]) -> tuple[str, ...]:
    named = {tuple(command.split()): command for command in commands}
    return tuple(text for words, text in named.items() if not any(words[:end] in named for end in range(len(words))))


def is_general(part: Part) -> bool:
    known = vocabulary()
    return all(known.general.find(title) for title in part.titles) and not known.topics_in(part.titles)


class Finder(NamedTuple):
    commands: Commands
    files: Files
    terms: Terms
    nested: bool  # the rules load only when the agent gets to their folder, which is after the prompt

    def triggers(self, part: Part) -> Triggers | None:
        """None if they could not be relied on."""
        titles = [*reversed(part.titles), *part.subtitles]
        about = self.terms.of_titles(titles)
        paths = (*self.files.named_in("\n".join([*titles, part.text])), *self.files.folders_called(about))
        gives_orders = bool(_DIRECTIVE.search(part.prose))
        named = Triggers(
            words=(*about, *self.terms.of_text(part.prose)),
            runs=tuple(command for passage in part.passages for command in self.commands.named_in(passage)),
            paths=paths,
            writes=(self.files.code,) if _is_about_code(part) and (gives_orders or not paths) else (),
        )
        topics = [self._of_topic(topic, bool(paths)) for topic in vocabulary().topics_in(titles)]
        found = joined([Triggers(tuple(about)), *topics, named]).shortened
        # Whether an order is obeyed cannot be left to the wording of a prompt.
        return found if found.on_calls or (about and not gives_orders and not self.nested) else None

    def _of_topic(self, topic: Topic, names_files: bool) -> Triggers:
        on_code = topic.code == "always" or (topic.code == "by default" and not names_files)
        words = tuple(filter(self.terms.in_script, topic.words))
        return Triggers(words, topic.runs, (), (*topic.writes, self.files.code) if on_code else topic.writes)


def _is_about_code(part: Part) -> bool:
    languages = {language for passage in part.passages for language, _ in passage.code}
    if not languages.isdisjoint({*_LANGUAGES, *vocabulary().code_extensions} - {"sh"}):
        return True
    return sum(bool(_SYMBOL.search(span)) and not re.search("[ /]", span) for span in CODE_SPAN.findall(part.prose)) > 1
