"""How a user wants reports to be: the house style that dresses their exports, and their own templates."""

from pathlib import Path

from pydantic import TypeAdapter

from fsr_core.errors import FsrError
from fsr_core.export.house_style import HouseStyle
from fsr_core.research.writing.templates import Template, templates
from fsr_core.settings import home
from fsr_core.workspace.files import fingerprint, holding, read_json, write_atomically

_STYLE, _TEMPLATES, _LOCK = "house-style.json", "templates.json", ".lock"


def house_style_of(user: str) -> HouseStyle:
    return read_json(_file(user, _STYLE), HouseStyle, "Delete it, and enter the house style again in Settings.")


def save_house_style(user: str, style: HouseStyle) -> None:
    write_atomically(_file(user, _STYLE), style.model_dump_json(indent=2))


def own_templates(user: str) -> dict[str, Template]:
    return read_json(_file(user, _TEMPLATES), dict[str, Template])


def save_template(user: str, name: str, template: Template) -> None:
    if not (name := " ".join(name.split())):
        raise FsrError("Give the template a name.")
    if not (template.headings or template.instructions.strip()):
        raise FsrError("A template needs headings or instructions.")
    with holding(_file(user, _LOCK)):
        own = own_templates(user)
        if (templates() | own).get(name, template) != template:
            raise FsrError(f"Another template is called “{name}”. Choose a new name, or delete yours in Settings.")
        _save_templates(user, own | {name: template})


def delete_template(user: str, name: str) -> None:
    with holding(_file(user, _LOCK)):
        _save_templates(user, {other: template for other, template in own_templates(user).items() if other != name})


def _save_templates(user: str, own: dict[str, Template]) -> None:
    write_atomically(_file(user, _TEMPLATES), TypeAdapter(dict[str, Template]).dump_json(own, indent=2))


def _file(user: str, name: str) -> Path:
    return home() / "accounts" / fingerprint(user) / name
