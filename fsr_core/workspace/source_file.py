"""The write-once Markdown file that holds one source and its numbered passages."""

import hashlib
import json
import re
from collections.abc import Sequence
from datetime import datetime
from functools import cached_property

from pydantic import BaseModel, ConfigDict, Field

from fsr_core.workspace.files import slug
from fsr_core.workspace.passages import Format, Passage
from fsr_core.workspace.profiles.profile import Profile

# Escaped so that a Markdown viewer loads nothing from a page's text, and no line of it can pose as our heading.
_ACTIVE = re.compile(r"[\\<\[]|^#", re.MULTILINE)
_PASSAGE = re.compile(r"^### p\d+\n<!-- (.*) -->\n", re.MULTILINE)


class Source(BaseModel):
    """The file's front matter, which never changes, and the source's profile, which is kept apart and may."""

    model_config = ConfigDict(frozen=True, serialize_by_alias=True)

    id: str = Field(pattern=r"^S\d+$")
    archived_title: str = Field(alias="title")
    url: str = Field(default="", pattern=r"^(?i:https?://.*)?$")
    filename: str = ""
    """The name of an attached file, without its folder."""
    origin: str
    """What tells that it was read before: the canonical URL, or a hash of the attached file's path."""
    format: Format
    archived_publisher: str = Field(default="", alias="publisher")
    archived_date: str = Field(default="", alias="published")
    archived: datetime
    passages: int
    unread: tuple[str, ...] = ()
    sha256: str
    original_sha256: str = ""
    profile: Profile = Field(default=Profile(), exclude=True)

    def __eq__(self, other: object) -> bool:
        """A source stays the same source when its profile is corrected."""
        return isinstance(other, Source) and (self.id, self.sha256) == (other.id, other.sha256)

    def __hash__(self) -> int:
        return hash((self.id, self.sha256))

    @property
    def title(self) -> str:
        return self.profile.title or self.archived_title

    @property
    def publisher(self) -> str:
        return self.profile.publisher

    @property
    def published(self) -> str:
        return self.profile.published

    @cached_property
    def number(self) -> int:
        return int(self.id[1:])

    @cached_property
    def path(self) -> str:
        return f"sources/{self.id}-{slug(self.archived_title)}.md"

    @property
    def original_path(self) -> str:
        extension = {"markdown": "md.txt", "text": "txt"}.get(self.format, self.format)
        return f"sources/originals/{self.id}.{extension}"


def text_hash(title: str, passages: Sequence[Passage]) -> str:
    return hashlib.sha256(json.dumps([title, *((p.text, p.where, p.heading) for p in passages)]).encode()).hexdigest()


def tidy(passage: Passage) -> Passage:
    """The passage as it will read back from the file."""
    text = "\n".join(passage.text.encode(errors="replace").decode().splitlines()).strip()
    return Passage(text, passage.where, passage.heading)


def render(source: Source, passages: Sequence[Passage]) -> str:
    front = "".join(f"{key}: {_json(value)}\n" for key, value in source.model_dump(mode="json").items())
    body = "".join(
        f"### p{number}\n<!-- {_json([passage.where, passage.heading])} -->\n{_escape(passage.text)}\n\n"
        for number, passage in enumerate(passages, 1)
    )
    return f"---\n{front}---\n\n# {_escape(source.archived_title)}\n\n{body}"


def parse_front(lines: Sequence[str]) -> Source:
    """From the lines between the two `---`. Raises ValueError when they are damaged."""
    return Source.model_validate({key: json.loads(value) for key, value in (line.split(":", 1) for line in lines)})


def parse_passages(text: str) -> tuple[Passage, ...]:
    """Raises ValueError or TypeError when the file is damaged."""
    parts = _PASSAGE.split(text)[1:]
    return tuple(
        Passage(re.sub(r"\\(.)", r"\1", body.strip()), *json.loads(place))
        for place, body in zip(parts[::2], parts[1::2], strict=True)
    )


def _escape(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def _json(value: object) -> str:
    """JSON is valid YAML, and with these escapes it cannot open a tag or an image, or close a comment."""
    text = json.dumps(value, ensure_ascii=False)
    return text.replace("<", r"\u003c").replace(">", r"\u003e").replace("![", r"\u0021[")
