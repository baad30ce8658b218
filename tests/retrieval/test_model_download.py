import os
import subprocess
import sys

from tests.support.site import Response, Site, as_json

LOAD = "from fsr_core.retrieval.embeddings import load_embedder; print(load_embedder())"


class Hub(Site):
    """Answers about its files, and points to a download host that refuses."""

    def answer(self, request):
        super().answer(request)
        if request.target == "/token":
            return as_json({"casUrl": f"{self.url}/blocked", "accessToken": "t", "exp": 2**32}, headers=self.access())
        if "/resolve/" not in request.target:
            return Response(b"", 403)
        about = {"X-Repo-Commit": "a" * 40, "ETag": "b" * 64, "X-Linked-Size": "5"}
        return Response(b"", headers={**about, "X-Xet-Hash": "c" * 64, "X-Xet-Refresh-Route": f"{self.url}/token"})

    def access(self):
        expiry = {"X-Xet-Token-Expiration": str(2**32)}
        return {"X-Xet-Cas-Url": f"{self.url}/blocked", "X-Xet-Access-Token": "t", **expiry}


def test_a_blocked_download_host_leaves_ranking_by_words(tmp_path):
    """In a process of its own, since the hub's client reads its variables on import."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    with Hub() as hub:
        variables = {**inherited, "HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "HF_HUB_DISABLE_TELEMETRY": "1"}
        ended = subprocess.run([sys.executable, "-c", LOAD], env=variables, capture_output=True, text=True)
    assert any(request.target.startswith("/blocked") for request in hub.requests)
    assert ended.stdout.strip() == "None", ended.stderr
