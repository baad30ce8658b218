"""Profiles on disk: one small file a source, beside the write-once files."""

import os
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from fsr_core.errors import FsrError
from fsr_core.settings import describe_invalid
from fsr_core.workspace.files import Folder, naming, read_text, write_atomically
from fsr_core.workspace.profiles.profile import Profile


class Profiles:
    def __init__(self, folder: Folder) -> None:
        self._directory = folder.path("sources/profiles")

    def get(self, id: str) -> Profile | None:
        path = f"{self._directory}/{id}.json"
        try:
            stat = os.lstat(path)
        except FileNotFoundError:
            return None
        return _read(path, stat.st_mtime_ns, stat.st_size, stat.st_ino)

    def save(self, id: str, profile: Profile) -> None:
        write_atomically(self._directory / f"{id}.json", profile.model_dump_json(indent=2) + "\n")

    def remove(self, id: str) -> None:
        with naming(path := self._directory / f"{id}.json", "remove"):
            path.unlink(missing_ok=True)


@lru_cache(maxsize=20_000)
def _read(path: str, *_stamp: int) -> Profile:
    try:
        return Profile.model_validate_json(read_text(Path(path)))
    except ValidationError as error:
        raise FsrError(f"{path} is damaged: {describe_invalid(error)}. Mend or delete it.") from None
