"""Values as they are written into a new rule's frontmatter."""

import json
import re
from collections.abc import Iterable


def scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[\w.][\w ./*=-]*(?<! )", text) and text.lower() != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def inline_list(values: Iterable[str]) -> str:
    return f"[{', '.join(map(scalar, values))}]"
