"""Keeping this machine's paths, endpoints and keys out of the records that a workspace zip carries."""

import json
import re
from pathlib import Path

from fsr_core.settings import Credentials, Endpoint, cache_folder, home
from fsr_core.workspace.catalog import entry_of
from fsr_core.workspace.workspace import Workspace

# The files that can hold an error line. Sources, notes and sections stay as they are, since hashes depend on them.
_RECORDS = re.compile(
    r"log\.md|\.fsr/(?:versions/log\.md/.*|(?:runs|tables|events|gaps|queries|transcripts/.*)\.jsonl)"
)
_FOLDER = r"""[^\s\\/:*?"<>|,;]+(?: [^\s\\/:*?"<>|,;]+){0,3}"""
_ABSOLUTE = re.compile(
    rf"""(?:(?<![^\s"'`(\[=])~?/|file:/+(?:[A-Za-z]:/)?|(?<!\w)[A-Za-z]:[\\/]+(?!/)|(?<![\w\\])\\{{2,}})(?:{_FOLDER}[\\/]+)+"""
)
_KEY = re.compile(r"\b(?:sk|tvly)-[\w-]{20,}|\bAIza[\w-]{30,}")
_SHORTEST_KEY = 8


class Redaction:
    def __init__(self, workspace: Workspace) -> None:
        entry = entry_of(workspace)
        endpoints = [value for _, value in Credentials.from_environment() if isinstance(value, Endpoint)]
        keys = [endpoint.key.get_secret_value() for endpoint in endpoints if endpoint.key]
        urls = filter(None, [entry.base_url, *(endpoint.base_url for endpoint in endpoints)])
        folders = {home(), cache_folder(), Path.home(), workspace.root, *(p.parent for p in entry.document_paths)}
        # Only the last name of a path says what an error was about, so folders under a known one go as well.
        known = "|".join(re.escape(str(f)) for f in sorted(folders, reverse=True) if f != f.parent)
        self._rules = [
            *((re.compile(re.escape(key)), "[key]") for key in keys if len(key) >= _SHORTEST_KEY),
            (_KEY, "[key]"),
            *((re.compile(rf"{re.escape(url.rstrip('/'))}(?!\w)"), "[endpoint]") for url in urls),
            (re.compile(rf"(?<![\w/])(?:{known})(?![\w-])(?:(?:[\\/]{_FOLDER})*(?=[\\/]))?"), "…"),
            (_ABSOLUTE, "…/"),
        ]

    def apply(self, name: str, data: bytes) -> bytes:
        if not _RECORDS.fullmatch(name):
            return data
        text = data.decode("utf-8-sig", errors="replace")
        if name.endswith(".md"):
            return self._clean(text).encode()
        return "\n".join(map(self._record, text.split("\n"))).encode(errors="replace")

    def _record(self, line: str) -> str:
        try:
            return json.dumps(self._walk(json.loads(line)), ensure_ascii=False)
        except json.JSONDecodeError:  # it stays, to be skipped or named when it is read
            return self._clean(line)

    def _walk(self, value: object) -> object:
        if isinstance(value, dict):
            return {key: self._walk(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._walk(item) for item in value]
        return self._clean(value) if isinstance(value, str) else value

    def _clean(self, text: str) -> str:
        for pattern, shown in self._rules:
            text = pattern.sub(shown, text)
        return text
