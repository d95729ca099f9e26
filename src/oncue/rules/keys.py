"""Every key of a rule file. The reader is driven by this table, and the reference is generated from it.

To add a key, add a row. A condition that looks for text needs no more here; a setting or a field also needs the
attribute of that name on `Rule`, `Action` or `Example`.
"""

from typing import Literal, NamedTuple, TypeAlias

from oncue.rules.checks import DEFAULT_SECONDS
from oncue.rules.model import ACTIONS_BY_EVENT, PRIORITIES, ActionType, EventName

Place: TypeAlias = Literal["rule", "condition", "action", "example"]
Shape: TypeAlias = Literal[
    "text", "flag", "count", "choice", "choices", "names", "data", "actions", "affixes", "examples",
    "substrings", "name patterns", "words", "commands", "globs", "range", "percent range", "conditions",
]  # fmt: skip


class Key(NamedTuple):
    name: str
    place: Place  # conditions and an action's fields may stand at the top level too
    shape: Shape
    meaning: str
    choices: tuple[str, ...] = ()
    events: tuple[EventName, ...] = ()  # on which a condition can hold
    implies: EventName | None = None  # the event that a condition means when `events` is left out
    actions: tuple[ActionType, ...] = ()  # that take this field
    mistaken: tuple[str, ...] = ()  # what people and other tools call it; an error that names this key


EVENTS = tuple(ACTIONS_BY_EVENT)
ACTIONS = tuple(dict.fromkeys(action for actions in ACTIONS_BY_EVENT.values() for action in actions))
_PROMPTS: tuple[EventName, ...] = ("before_agent_start", "input")
_CALLS: tuple[EventName, ...] = ("tool_call", "tool_result", "user_bash")
_RESULTS: tuple[EventName, ...] = ("tool_result",)
_STOPS: tuple[EventName, ...] = ("before_stop",)
_REPLIES: tuple[EventName, ...] = ("reply", "before_stop")
_HOSTS = ("pi", "claude", "codex", "gemini", "opencode")
_SPOKEN: tuple[ActionType, ...] = ("block", "confirm", "notify", "handled", "run")

# fmt: off
KEYS = (
    Key("name", "rule", "text", "The rule's name. The default is its path under `context/`, without `.md`."),
    Key("description", "rule", "text", "What the rule is for."),
    Key("events", "rule", "choices", "When the rule is tried. The default follows from its conditions.",
        choices=EVENTS, mistaken=("on", "hook", "hooks")),
    Key("match", "rule", "conditions", "The conditions, all of which must hold.",
        mistaken=("when", "if", "condition", "conditions", "trigger", "triggers", "only", "filter", "where")),
    Key("action", "rule", "actions", "What the rule does. The default is `inject`.",
        choices=ACTIONS, mistaken=("do", "then", "block", "confirm", "deny")),
    Key("priority", "rule", "choice", "Rules of higher priority act first.", choices=tuple(PRIORITIES)),
    Key("enabled", "rule", "flag", "`false` turns the rule off.", mistaken=("active", "disabled")),
    Key("base", "rule", "text",
        "The folder from which the body's links and includes resolve, relative to the rule's own."),
    Key("examples", "rule", "examples",
        "Cases on which the rule must fire, under `fires`, and must not, under `skips`. `oncue check` runs them.",
        mistaken=("tests", "fires", "skips")),

    Key("words", "condition", "words",
        "The prompt holds one of these words or phrases, in any case or English inflection.",
        events=_PROMPTS, implies="before_agent_start", mistaken=("prompt", "keyword", "keywords", "phrases")),
    Key("runs", "condition", "commands", "The shell text runs this program with these arguments and flags.",
        events=_CALLS, implies="tool_call", mistaken=("cmd", "bash", "shell", "exec", "program")),
    Key("paths", "condition", "globs", "The call reads or changes a matching file.",
        events=_CALLS, implies="tool_call",
        mistaken=("glob", "globs", "file", "files", "filepath", "applyto", "dir", "folder", "folders", "include")),
    Key("access", "condition", "choice", "Narrows the `paths` beside it to reads or to changes.",
        choices=("read", "write"), events=_CALLS),
    Key("adds", "condition", "substrings", "A write, edit or patch adds this text.",
        events=_CALLS, implies="tool_call", mistaken=("content", "newtext")),
    Key("command", "condition", "substrings", "The shell text, or one of the commands that it runs, holds this text.",
        events=_CALLS, implies="tool_call", mistaken=("pattern", "patterns")),
    Key("tool", "condition", "name patterns", "The tool has this name. `bash` is every shell tool and `!` commands.",
        events=_CALLS, implies="tool_call", mistaken=("toolname", "matcher")),
    Key("result", "condition", "substrings", "The tool's output holds this text.",
        events=_RESULTS, implies="tool_result", mistaken=("output", "stdout", "stderr")),
    Key("failed", "condition", "flag", "The tool failed, or with `false`, succeeded.",
        events=_RESULTS, implies="tool_result", mistaken=("error", "iserror", "fails", "failure", "exitcode")),
    Key("input", "condition", "substrings",
        "The prompt, the tool's arguments as JSON, the `!` command or the session event's reason holds this text.",
        events=tuple(event for event in EVENTS if event not in _REPLIES)),
    Key("changed", "condition", "globs", "The agent has changed a matching file since the user's last prompt.",
        events=_STOPS, implies="before_stop", mistaken=("edited", "modified", "touched")),
    Key("ran", "condition", "commands",
        "This command ran after the last change under `changed`, and is not known to have failed.",
        events=_STOPS, implies="before_stop", mistaken=("executed", "passed")),
    Key("says", "condition", "substrings", "The model's reply holds this text.",
        events=_REPLIES, implies="reply", mistaken=("reply", "response", "said")),
    Key("source", "condition", "name patterns", "The input came from here.",
        choices=("interactive", "rpc", "extension"), events=("input",), implies="input"),
    Key("model", "condition", "substrings", "The model's `provider/id` holds this text.", events=EVENTS),
    Key("cwd", "condition", "substrings", "The working directory holds this text. `~` is the home folder.",
        events=EVENTS),
    Key("branch", "condition", "name patterns", "The git branch has this name, after any `cd` or `git switch`.",
        events=EVENTS),
    Key("host", "condition", "name patterns", "The agent runs in this host.", choices=_HOSTS, events=EVENTS),
    Key("bot", "condition", "name patterns", "The session belongs to this bot.", events=EVENTS),
    Key("sessionSize", "condition", "range", "The session has at least this many entries.", events=EVENTS),
    Key("contextFill", "condition", "percent range", "The context window is at least this full.", events=EVENTS),
    Key("any", "condition", "conditions", "One of these holds, or else all of the keys beside `any` do.",
        events=EVENTS, mistaken=("or", "anyof", "either")),
    Key("all", "condition", "conditions", "All of these hold.", events=EVENTS, mistaken=("and", "allof")),
    Key("not", "condition", "conditions", "None of these holds.",
        events=EVENTS, mistaken=("unless", "except", "exclude", "excludes", "ignore", "none", "allow")),

    Key("type", "action", "choice", "Which action this is, when the action is a map.",
        choices=ACTIONS, actions=ACTIONS),
    Key("message", "action", "text", "What to say, in place of the body.", actions=_SPOKEN, mistaken=("reason", "msg")),
    Key("text", "action", "text", "The text, in place of the body. For `transform` it may use `{input}` and `{args}`.",
        actions=("inject", "transform", "annotate", *_SPOKEN)),
    Key("once", "action", "flag", "Send the text once, and restore it straight after compaction.",
        actions=("inject",)),
    Key("repeat", "action", "count", "Send the text again after this many model turns.", actions=("inject",)),
    Key("hold", "action", "flag", "Whether a call waits until the model has seen the text.", actions=("inject",)),
    Key("into", "action", "choice", "Where a prompt rule's text goes.",
        choices=("conversation", "system"), actions=("inject",)),
    Key("level", "action", "choice", "How the notice is shown.",
        choices=("info", "warning", "error"), actions=("notify",)),
    Key("prepend", "action", "text", "Text to put before the command.", actions=("modify",)),
    Key("append", "action", "text", "Text to put after the command or the result.", actions=("modify", "annotate")),
    Key("command", "action", "affixes",
        "Only in an action's map. For `run`, the shell text. For `modify`, a map of `prepend` and `append`.",
        actions=("run", "modify")),
    Key("timeout", "action", "count", f"Seconds after which the check fails. The default is {DEFAULT_SECONDS}.",
        actions=("run",)),
    Key("enable", "action", "names", "Tools to turn on.", actions=("tools",)),
    Key("disable", "action", "names", "Tools to turn off.", actions=("tools",)),
    Key("details", "action", "data", "Values to merge into the result's details.", actions=("annotate",)),

    Key("prompt", "example", "text", "The user types this.", mistaken=("words", "input", "text")),
    Key("command", "example", "text", "The agent runs this shell text.", mistaken=("runs", "run", "bash", "cmd")),
    Key("read", "example", "text", "The agent reads this file."),
    Key("write", "example", "text", "The agent writes this file.", mistaken=("path", "paths", "file", "edit")),
    Key("reply", "example", "text", "The model says this.", mistaken=("says", "response")),
    Key("tool", "example", "text", "The tool's name, where it is not `bash`, `read` or `write`. It may stand alone."),
    Key("content", "example", "text", "The text that `write` adds.", mistaken=("adds",)),
    Key("result", "example", "text", "The tool's output.", mistaken=("output", "stdout")),
    Key("failed", "example", "flag", "The tool fails. Without it, the tool succeeds."),
    Key("model", "example", "text", "The model's `provider/id`. Without it, none is known."),
    Key("branch", "example", "text", "The git branch. Without it, none is known."),
    Key("host", "example", "choice", "The host. The default is `pi`.", choices=_HOSTS),
    Key("bot", "example", "text", "The bot to which the session belongs."),
)
# fmt: on

# Notes about the file, which pass in silence however near they come to a key.
METADATA = frozenset({
    "author", "authors", "category", "comment", "created", "date", "id", "license", "note", "notes", "owner", "repo",
    "status", "summary", "tags", "title", "updated", "url", "version",
})  # fmt: skip


def folded(name: str) -> str:
    """A key or a choice without its case and separators, so that `session_size` is `sessionSize`."""
    return name.lower().replace("_", "").replace("-", "")


def _named(place: Place) -> dict[str, Key]:
    return {folded(key.name): key for key in KEYS if key.place == place}


CONDITION_KEYS = _named("condition")
ACTION_KEYS = _named("action")
EXAMPLE_KEYS = _named("example")
# At the top level `command` is the condition, and the action's type is called `action`.
TOP_KEYS = {name: key for name, key in ACTION_KEYS.items() if name != "type"} | CONDITION_KEYS | _named("rule")
