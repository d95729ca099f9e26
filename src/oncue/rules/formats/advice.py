"""The formats that only advise: Cursor's, Claude Code's, Copilot's and Kiro's.

Each reader takes the file's text, a rule that has only its name and place, and the name by which a prompt calls it.
"""

import re
from collections.abc import Sequence

from oncue.problems import shown
from oncue.rules.formats.fields import Fields, read_fields
from oncue.rules.formats.modes import always, on_files, on_mention, on_request
from oncue.rules.frontmatter import with_plain_newlines
from oncue.rules.model import Rule
from oncue.rules.nodes import Mistake
from oncue.rules.report import Report


def read_cursor(text: str, blank: Rule, stem: str, report: Report) -> Rule:
    # Cursor's `@file` and `mdc:file` start at the project, not at the rule.
    fields, rule = _opened(text, blank._replace(base=blank.root), ["globs", "alwaysApply"], report)
    if fields.flag("alwaysApply", False):
        return always(rule)
    return _by_globs(rule, fields.globs("globs"), f"@{stem}") or on_request(rule, f"@{stem}")


def read_claude(text: str, blank: Rule, stem: str, report: Report) -> Rule:
    fields, rule = _opened(text, blank._replace(native_to=("claude",)), ["paths", "globs"], report)
    globs = fields.globs("paths")
    if globs is None and (globs := fields.globs("globs")) is not None:
        fields.warn("globs", "Claude Code does not document `globs`. oncue reads it as `paths`; rename it.")
    return _by_globs(rule, globs, f"@{stem}") or always(rule)


def read_copilot(text: str, blank: Rule, stem: str, report: Report) -> Rule:
    fields, rule = _opened(text, blank, ["applyTo", "excludeAgent"], report)
    if set(fields.names("excludeAgent")) - {"code-review"}:
        fields.warn("excludeAgent", f"This is not for coding agents, so it is sent only when a prompt has @{stem}.")
        return on_mention(rule, f"@{stem}")
    globs = fields.globs("applyTo")
    if globs and {"*", "**", "**/*"}.intersection(globs) and not any(glob.startswith("!") for glob in globs):
        return always(rule)
    return _by_globs(rule, globs, f"@{stem}") or on_request(rule, f"@{stem}")


def read_kiro(text: str, blank: Rule, stem: str, report: Report) -> Rule:
    fields, rule = _opened(text, blank._replace(base=blank.root), ["inclusion", "fileMatchPattern"], report)
    _warn_of_references(text, report)
    mode = fields.choice("inclusion", ("always", "fileMatch", "auto", "manual"), "")
    if mode in ("auto", "manual"):
        if mode == "auto" and not rule.description:
            fields.warn("inclusion", "`auto` needs a `description` for the model to choose by. Add one.")
        return (on_request if mode == "auto" else on_mention)(rule, f"#{stem}")
    matching = None if mode == "always" else _by_globs(rule, fields.globs("fileMatchPattern"), f"#{stem}")
    if mode == "fileMatch" and not matching:
        raise Mistake(fields.line("inclusion"), "`fileMatch` names no files. Add `fileMatchPattern`.")
    if matching and not mode:
        fields.warn("fileMatchPattern", "oncue follows this pattern, but Kiro does not. Add `inclusion: fileMatch`.")
    return matching or always(rule)


def _opened(text: str, blank: Rule, keys: Sequence[str], report: Report) -> tuple[Fields, Rule]:
    fields, body = read_fields(text, ["description", *keys], report)
    if not body:
        report.warn(1, "The rule has no text to send. Write it below the frontmatter.")
    return fields, blank._replace(body=body, description=fields.description())


def _by_globs(rule: Rule, globs: list[str] | None, mention: str) -> Rule | None:
    if globs is None:
        return None
    return on_files(rule, globs) if globs else on_mention(rule, mention)


def _warn_of_references(text: str, report: Report) -> None:
    for number, line in enumerate(with_plain_newlines(text).split("\n"), 1):
        if found := re.search(r"#\[\[file:[^\]]{1,200}", line):
            fault = f"oncue does not put the file's text in place of {shown(found[0] + ']]')}."
            report.warn(number, f"{fault} The model gets the path, and can read the file itself.")
            return
