"""The answer to Pi's question whether a folder's own settings and extensions may load."""

import os

from oncue.bots import homes
from oncue.store.pi_choices import saved_answers
from oncue.store.places import Places


def is_trusted_home(folder: str, places: Places) -> bool:
    """A yes would override the user, so none is given for a home that they have told Pi not to trust."""
    saved = saved_answers(places)
    return homes.living_in(folder, places) is not None and saved.get(os.path.realpath(folder)) is not False
