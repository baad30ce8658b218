"""The house style that a user has saved. It dresses every export of their researches."""

from pathlib import Path

from pydantic import ValidationError

from fsr_core.accounts.folders import folder_of
from fsr_core.errors import FsrError
from fsr_core.export.house_style import HouseStyle
from fsr_core.workspace.files import read_text, write_atomically


def house_style_of(user: str) -> HouseStyle:
    path = _file(user)
    try:
        return HouseStyle.model_validate_json(read_text(path)) if path.is_file() else HouseStyle()
    except ValidationError:
        raise FsrError(f"{path} is damaged. Delete it, and enter the house style again in Settings.") from None


def save_house_style(user: str, style: HouseStyle) -> None:
    write_atomically(_file(user), style.model_dump_json(indent=2))


def _file(user: str) -> Path:
    return folder_of(user) / "house-style.json"
