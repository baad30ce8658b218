import re
from pathlib import Path


def test_no_test_imports_a_benchmark():
    imports = re.compile(r"^\s*(from|import) benchmarks\b", re.MULTILINE)
    files = Path(__file__).parent.rglob("*.py")
    assert [path.name for path in files if imports.search(path.read_text(encoding="utf-8"))] == []
