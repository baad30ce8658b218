import io
import zipfile

import pytest

from fsr_core.errors import FsrError
from fsr_core.export.formats import FORMATS, export
from fsr_core.research.pipeline import research
from fsr_core.settings import Endpoint, cache_folder, home
from tests.support.model_server import KEYS, SPECS, Fault
from tests.support.researches import world
from tests.support.scripted import PAGES, Scripted
from tests.support.site import as_json

SEARCH_KEY = "tvly-marker-key"


def unpacked(data):
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def test_a_key_that_a_server_echoes_is_stored_and_exported_nowhere(caplog):
    caplog.set_level("INFO")
    faults = [Fault(401, f"Incorrect API key provided: {KEYS['openai']}")]
    refusal = as_json({"detail": {"error": f"Unauthorized: {SEARCH_KEY}"}}, 401)
    with world(lambda asked: faults.pop() if faults else Scripted()(asked), {**PAGES, "/search": refusal}) as the:
        credentials = the.credentials.model_copy(update={"tavily": Endpoint(key=SEARCH_KEY, base_url=the.site.url)})
        workspace = the.create(SPECS[1])
        for setting in ("OPENAI_API_KEY", "TAVILY_API_KEY"):
            with pytest.raises(FsrError, match=setting):
                research(workspace, credentials)
        del the.site.pages["/search"]
        assert research(workspace, credentials).state == "done"

    stored = [path.read_bytes() for folder in (home(), cache_folder()) for path in folder.rglob("*") if path.is_file()]
    exported = [unpacked(export(workspace, extension)) for extension in FORMATS]
    for key in (KEYS["openai"], SEARCH_KEY):
        assert not any(key.encode() in data for data in (*stored, *exported, caplog.text.encode()))
    assert not any(str(home()).encode() in data for data in exported)
    pages = [request for request in the.site.requests if request.method == "GET"]
    assert pages and SEARCH_KEY not in str(pages) and KEYS["openai"] not in str(the.site.requests)
    assert SEARCH_KEY not in str(the.model.requests)
