from fsr_core.workspace.memo import memo
from fsr_core.workspace.workspace import Workspace


def test_a_result_is_kept_until_a_file_changes_or_goes(tmp_path):
    one, other = (Workspace.create(tmp_path / name, "Tea") for name in ("one", "other"))
    calls = []

    def read(workspace, name):
        calls.append(name)
        return workspace.files.read(name).text

    one.files.save("knowledge_base/tea/a.md", "12%", replaces=None)
    assert memo(one)(read, "knowledge_base/tea/a.md") == "12%"
    one.is_running()
    assert memo(one)(read, "knowledge_base/tea/a.md") == "12%"
    assert len(calls) == 1
    assert memo(one)(read, "knowledge_base/tea/b.md") == memo(other)(read, "knowledge_base/tea/a.md") == ""
    one.files.update("knowledge_base/tea/a.md", lambda _: "21%")
    assert memo(one)(read, "knowledge_base/tea/a.md") == "21%"
    one.files.path("knowledge_base/tea/a.md").unlink()
    assert memo(one)(read, "knowledge_base/tea/a.md") == ""
