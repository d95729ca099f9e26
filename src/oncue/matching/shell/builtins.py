"""The shell's own commands that change its folder or variables."""

from oncue.matching.shell import marks
from oncue.matching.shell.arguments import Call
from oncue.matching.shell.scope import Pushed, Scope

DECLARATIONS = frozenset(["export", "declare", "typeset", "local", "readonly"])


def apply_builtin(program: str, call: Call, scope: Scope, stdin: str) -> bool:
    """Returns whether its effect is known."""
    if program in ("cd", "pushd", "popd", "dirs"):
        return _move(program, call, scope)
    words = call.words
    match program:
        case "unset" if "-f" not in call.flags:
            for word in words:
                if word.isidentifier():
                    scope.variables[word] = ()
                else:
                    scope.forget_items(word)
        case "shift" | "set" if words or not call.flags:
            scope.forget_arguments()
        case "read" if len(words) == 1 and (lines := globbed_lines(stdin)):
            scope.set(words[0], lines[0])
            return len(lines) == 1  # Otherwise it depends on which of them match a file.
        case "read" | "mapfile" | "readarray" | "getopts" | "printf":
            for value in call.values:
                if value.option == "-a" or program in ("mapfile", "readarray"):
                    scope.forget_items(value.text)
                elif value.option == ("-v" if program == "printf" else ""):
                    scope.set(value.text, marks.unknown(f"${value.text}"))
    return True


def globbed_lines(stdin: str) -> list[str]:
    """The lines of a list of files, such as `ls` or `find` prints; none for any other input."""
    return stdin.strip("\n").split("\n") if marks.has_glob(stdin) and marks.OPEN not in stdin else []


def _move(program: str, call: Call, scope: Scope) -> bool:
    words = call.words
    folder = words[0] if words else marks.HOME
    folder = scope.first("OLDPWD") if folder == "-" else folder
    match program:
        case "cd":
            scope.change_folder(folder)
        case "dirs":
            scope.pushed = None if "-c" in call.flags else scope.pushed
        case _ if call.flags or folder.startswith("+"):
            return False  # These turn the stack round, or change it without moving.
        case "pushd" if words:
            scope.pushed = Pushed(scope.cwd, scope.pushed)
            scope.change_folder(folder)
        case _ if scope.pushed:
            folder, below = scope.pushed
            scope.pushed = Pushed(scope.cwd, below) if program == "pushd" else below
            scope.change_folder(folder)
    return True
