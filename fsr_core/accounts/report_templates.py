"""The shapes for a report that a user has saved, beside the ready-made ones."""

from pathlib import Path

from filelock import FileLock
from pydantic import TypeAdapter, ValidationError

from fsr_core.accounts.folders import folder_of
from fsr_core.errors import FsrError
from fsr_core.research.writing.templates import Template, templates
from fsr_core.workspace.files import read_text, write_atomically

_TEMPLATES = TypeAdapter(dict[str, Template])


def own_templates(user: str) -> dict[str, Template]:
    path = _file(user)
    try:
        return _TEMPLATES.validate_json(read_text(path)) if path.is_file() else {}
    except ValidationError:
        raise FsrError(f"{path} is damaged. Mend or delete it.") from None


def save_template(user: str, name: str, template: Template) -> None:
    if not (name := " ".join(name.split())):
        raise FsrError("Give the template a name.")
    if not (template.headings or template.instructions.strip()):
        raise FsrError("A template needs headings or instructions.")
    with FileLock(_file(user).with_name(".lock")):
        own = own_templates(user)
        if (templates() | own).get(name, template) != template:
            raise FsrError(f"Another template is called “{name}”. Choose a new name, or delete yours in Settings.")
        write_atomically(_file(user), _TEMPLATES.dump_json(own | {name: template}, indent=2))


def delete_template(user: str, name: str) -> None:
    with FileLock(_file(user).with_name(".lock")):
        kept = {other: template for other, template in own_templates(user).items() if other != name}
        write_atomically(_file(user), _TEMPLATES.dump_json(kept, indent=2))


def _file(user: str) -> Path:
    return folder_of(user) / "templates.json"
