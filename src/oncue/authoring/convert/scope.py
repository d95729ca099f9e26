"""Whom a file's text reaches today. Its rules must reach nobody else."""

import os

from oncue.authoring.convert.source import Source, root_of
from oncue.authoring.convert.surroundings import Surroundings
from oncue.matching.paths import is_within
from oncue.problems import Refusal


def scoped(source: Source, around: Surroundings) -> Source:
    """A file that no host loads by its name speaks for the folder of the file that includes it."""
    bodies = around.bodies
    if bodies.obstacle:
        raise Refusal(f"{bodies.obstacle.file}: {bodies.obstacle.message}")
    if source.path in bodies.excluded:
        raise Refusal(f"{source.path} is excluded, but its rules would be sent. Run `oncue context include` on it.")
    if ".local." in os.path.basename(source.path).lower():
        raise Refusal(f"{source.path} is personal, but its rules would be shared. Convert a shared file.")
    if source.loads_by_name:
        return source
    roots = sorted({root_of(file, source.top) for file in around.loaders(source.path)}, key=len)
    if not roots:
        raise Refusal(
            f"No instruction file for every model includes {source.path}, so its rules would be sent where it is not. "
            "If it is for all work, add an `@` line for it to AGENTS.md first."
        )
    if others := [root for root in roots if not is_within(root, roots[0])]:
        raise Refusal(
            f"{source.path} is included in both {roots[0]} and {others[0]}, and its rules can go to only one. "
            "Include it from a folder above both, or leave it as it is."
        )
    return source._replace(root=roots[0])
