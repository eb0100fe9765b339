"""A text column that stores long values compressed. What an earlier release stored plain is read as it is."""

import base64
import zlib

from sqlalchemy import Dialect, TypeDecorator
from sqlmodel.sql.sqltypes import AutoString

_PACKED = "\x01"  # no report or JSON starts with this
_SHORTEST = 500


class PackedText(TypeDecorator[str]):
    impl = AutoString
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None or (len(value) < _SHORTEST and not value.startswith(_PACKED)):
            return value
        return _PACKED + base64.b64encode(zlib.compress(value.encode(), level=2)).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return zlib.decompress(base64.b64decode(value[1:])).decode() if value and value[0] == _PACKED else value
