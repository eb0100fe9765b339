"""Getting an edited position from a file, or from the GM's editor."""

import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from pbem.errors import PbemError
from pbem.textfiles import read_text


def edited(position: Any, file: Path | None) -> Any:
    if file is None:
        editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
        if not editor:
            raise PbemError("No $EDITOR is set; give --set, or a file made with --dump.")
        with tempfile.TemporaryDirectory() as scratch:
            draft = Path(scratch) / "position.json"
            draft.write_text(json.dumps(position, indent=2))
            if subprocess.run([*shlex.split(editor), str(draft)]).returncode:
                raise PbemError("The editor failed, so nothing changed; check $EDITOR.")
            text = read_text(draft)
    else:
        text = read_text(file)
    return as_position(text)


def as_position(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise PbemError(
            f"Line {error.lineno} of the position is not JSON ({error.msg}); mend it and try again."
        ) from None
