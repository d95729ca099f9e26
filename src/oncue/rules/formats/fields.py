"""The frontmatter of another tool's file, by the keys that the tool knows."""

from collections.abc import Sequence

from oncue.matching.globs import glob_error
from oncue.problems import shown
from oncue.rules import frontmatter, values
from oncue.rules.broken import check_misplaced_frontmatter
from oncue.rules.escapes import literal
from oncue.rules.keys import METADATA, Key, folded
from oncue.rules.nodes import Entry, Items, Map, Node, Scalar, is_null
from oncue.rules.patterns import split_globs
from oncue.rules.report import Report
from oncue.rules.spelling import nearest


class Fields:
    def __init__(self, node: Map, names: Sequence[str], report: Report) -> None:
        self.report = report
        self._names = names
        self._top = node.line
        keys = {folded(name): Key(name, "rule", "text", "") for name in names}
        self._given = {key.name: (key, entry) for key, entry in report.known(node, keys, self._unknown)}

    def node(self, name: str) -> Node | None:
        """None where the key is left blank, as these tools' editors leave it."""
        node = self._given[name][1].value if name in self._given else None
        return None if node is None or is_null(node) or (isinstance(node, Items) and not node.items) else node

    def line(self, name: str) -> int:
        return self._given[name][1].line if name in self._given else self._top

    def warn(self, name: str, message: str) -> None:
        self.report.warn(self.line(name), message)

    def text(self, name: str) -> str:
        node = self.node(name)
        return values.text(self._given[name][0], node) if node else ""

    def pattern(self, name: str) -> str:
        node = self.node(name)
        return values.scalar(self._given[name][0], node, "a pattern").text if node else ""

    def flag(self, name: str, default: bool) -> bool:
        node = self.node(name)
        return values.flag(self._given[name][0], node) if node else default

    def choice(self, name: str, choices: tuple[str, ...], default: str) -> str:
        node = self.node(name)
        return values.choice(self._given[name][0]._replace(choices=choices), node) if node else default

    def names(self, name: str) -> tuple[str, ...]:
        node = self.node(name)
        return values.names(self._given[name][0], node) if node else ()

    def description(self) -> str:
        """Prose that only looks like a list, such as `[Draft]`, is no reason to lose a rule."""
        node = self.node("description")
        if isinstance(node, Items):
            return ", ".join(item.text for item in node.items if isinstance(item, Scalar))
        return self.text("description")

    def globs(self, name: str) -> list[str] | None:
        """None where none is given. Empty where leaving out those that oncue cannot match leaves nothing sound."""
        if (node := self.node(name)) is None:
            return None
        key = self._given[name][0]
        scalars = [values.scalar(key, item, "a glob") for item in values.items(key, node) if not is_null(item)]
        for scalar in scalars:
            if scalar.doubtful:
                fix = "Write `a, b` or `[a, b]`, with straight quotes if any."
                self.report.error(scalar.line, f"{shown(scalar.text)} could be one glob or a mistyped list. {fix}")
        written = [glob for scalar in scalars for glob in split_globs(literal(scalar))]
        return self._usable(name, written) if written else None

    def _usable(self, name: str, globs: list[str]) -> list[str]:
        faults = {glob: fault for glob in globs if (fault := glob_error(glob))}
        for glob, fault in faults.items():
            self.warn(name, f"{shown(glob)} is left out. {fault}")
        usable = [glob for glob in globs if glob not in faults]
        if any(glob.startswith("!") for glob in faults) or all(glob.startswith("!") for glob in usable):
            self.warn(
                name, "These globs do not say which files are meant, so the rule is sent only when a prompt names it."
            )
            return []
        return usable

    def _unknown(self, entry: Entry, report: Report) -> None:
        if folded(entry.key) in METADATA or folded(entry.key) in ("name", "description"):
            return
        if meant := nearest(entry.key, self._names):
            report.error(entry.line, f"{shown(entry.key)} is not a key of this format. Did you mean `{meant}`?")
        else:
            report.warn(entry.line, f"oncue ignores {shown(entry.key)} here. Remove it, unless another tool needs it.")


def read_fields(text: str, names: Sequence[str], report: Report) -> tuple[Fields, str]:
    """The fields and the body. In these formats a file without frontmatter is still a rule."""
    if document := frontmatter.parse(text):
        return Fields(document.fields, names, report), document.body
    telling = {folded(name) for name in names} - {"name", "description"}
    check_misplaced_frontmatter(text, lambda key: folded(key) in telling)
    return Fields(Map(1, ()), names, report), frontmatter.with_plain_newlines(text).strip()
