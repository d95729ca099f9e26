"""The shell's own commands that change its folder or variables."""

from oncue.matching.shell import marks
from oncue.matching.shell.arguments import Call
from oncue.matching.shell.scope import Scope

DECLARATIONS = frozenset(["export", "declare", "typeset", "local", "readonly"])


def apply_builtin(program: str, call: Call, scope: Scope, stdin: str) -> None:
    words = call.words
    match program:
        case "cd":
            folder = words[0] if words else marks.HOME
            scope.change_folder((scope.value("OLDPWD") or "") if folder == "-" else folder)
        case "pushd" if words:
            scope.pushed.append(scope.cwd)
            scope.change_folder(words[0])
        case "popd" if scope.pushed:
            scope.change_folder(scope.pushed.pop())
        case "unset":
            scope.variables.update(dict.fromkeys(words, ""))
        case "shift" | "set" if program == "shift" or words:
            scope.forget_arguments()
        case "read" if len(words) == 1 and marks.has_glob(stdin) and marks.OPEN not in stdin:
            scope.variables[words[0]] = marks.each_of(stdin.strip("\n").split("\n"))
        case "read" | "mapfile" | "readarray" | "getopts" | "printf":
            names = [value.text for value in call.values if value.option == "-v" or program != "printf"]
            scope.variables.update({name: marks.unknown(f"${name}") for name in names if name.isidentifier()})
