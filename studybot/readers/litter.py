"""Files and folders that programs leave among a course's own."""

import re

_LITTER = re.compile(
    r"\..*|~\$.*|.*~|#.*#|.*\.(?:lock|swp|tmp|part|crdownload)"  # hidden, locks, backups, partial files
    r"|thumbs\.db|desktop\.ini|__pycache__|__macosx|node_modules|studybot\.toml",
    re.IGNORECASE | re.DOTALL,
)


def is_litter(name: str) -> bool:
    return _LITTER.fullmatch(name) is not None
