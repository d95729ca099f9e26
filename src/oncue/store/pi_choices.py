"""What the user has told Pi about a folder: whether to trust it, and where to keep its sessions."""

import os
from contextlib import suppress

from oncue.matching.paths import upwards
from oncue.problems import Refusal
from oncue.store.files import read_json
from oncue.store.places import Places, resolve

SESSION_FOLDER_VARIABLE = "PI_CODING_AGENT_SESSION_DIR"


def saved_answers(places: Places) -> dict[str, object]:
    return read_json(os.path.join(places.agent_dir, "trust.json"))


def is_distrusted(folder: str, places: Places) -> bool:
    """The nearest answer counts, as in Pi. A file that cannot be read may hold a no."""
    try:
        saved = saved_answers(places)
    except Refusal:
        return True
    answers = (saved.get(above) for above in upwards(os.path.realpath(folder)))
    return next((answer for answer in answers if isinstance(answer, bool)), True) is False


def session_folders(cwd: str, places: Places) -> list[str]:
    """Those that are named in place of the default. Pi takes the first."""
    named = [os.environ.get(SESSION_FOLDER_VARIABLE)]
    for settings in (os.path.join(cwd, ".pi", "settings.json"), places.pi_settings_file):
        # Pi reports a settings file that it cannot read, and goes on without it.
        with suppress(Refusal):
            named.append(read_json(settings).get("sessionDir"))
    return [resolve(folder, cwd, places.home) for folder in named if folder and isinstance(folder, str)]
