"""Hides the password in a source before it is shown or stored, however the source is misspelt."""

import os
import re

HIDDEN = "***"
VARIABLE = re.compile(r"\$\{(\w+)\}")
URL = re.compile(r"[\w+]{2,}://")

_KEY = (
    r"(?:[?&;]\s*[\w.-]*(?:pass(?!file)|pwd|secret|token|(?<!ssl)key|credential|odbc_connect)[\w.-]*"
    r"|(?:password|passwd|pwd|secret|token))\s*="
)
# In a URL a value ends at the next parameter. Other notations quote in too many ways to know where it ends.
_URL_PARAMETER = re.compile(rf"(?:{_KEY})(?P<secret>.*?)(?=&[\w.-]+=|\Z)", re.IGNORECASE | re.DOTALL)
_OTHER_PARAMETER = re.compile(rf"(?:{_KEY})(?P<secret>.*)", re.IGNORECASE | re.DOTALL)
_URL_LOGIN = re.compile(r"(?:://[^:/]*:)(?P<secret>.*)(?=@)", re.DOTALL)
# As in ann:secret@host, postgresql:/ann:secret@host and Oracle's ann/secret@host.
_BARE_LOGIN = re.compile(r"^(?![^@]*://)(?:\w[^:/\\]*[:/])(?P<secret>.+)(?=@)", re.DOTALL)
_PATH = re.compile(r"^[a-z]:[\\/]|\.(csv|tsv|txt|dat|cxt|xls\w?|ods|parquet|gz|fca|toml|json|db)$", re.IGNORECASE)


def without_secrets(source: str, mask: str = HIDDEN) -> str:
    """A URL or a connection string with `mask` for its password. One that is only named, as ${NAME}, stays."""
    patterns = [_URL_LOGIN, _URL_PARAMETER if URL.match(source) else _OTHER_PARAMETER]
    if not _PATH.search(source):
        patterns.append(_BARE_LOGIN)
    found = (match for pattern in patterns for match in pattern.finditer(source))
    masked, end = "", 0
    # Matches may overlap, as when a password holds an @ or `token=`.
    for start, stop in sorted(each.span("secret") for each in found if not VARIABLE.fullmatch(each["secret"])):
        if start > end:
            masked += source[end:start] + mask
        end = max(end, stop)
    masked += source[end:]
    # Unlike Path.exists, this takes any text.
    return source if masked == source or os.path.exists(source) else masked  # noqa: PTH110
