"""The one switch that keeps oncue off the network."""

import os
from collections.abc import Mapping

from oncue.problems import Refusal


def network_allowed(environment: Mapping[str, str] = os.environ) -> bool:
    return environment.get("NMA_NETWORK") != "0"


def require_network() -> None:
    if not network_allowed():
        raise Refusal("NMA_NETWORK=0 forbids using the network. Unset it to allow this.")
