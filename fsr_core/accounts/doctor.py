"""Small, real trials of what a research needs. Each returns what it proved, or raises FsrError with what to mend."""

from contextlib import closing

from fsr_core.backbones.budget import Budget
from fsr_core.backbones.connect import list_models, open_backbone
from fsr_core.backbones.faults import NoToolsError
from fsr_core.backbones.messages import Usage
from fsr_core.backbones.model import Model
from fsr_core.errors import CapReachedError, FsrError
from fsr_core.react.loop import run_session
from fsr_core.react.tools import Finished, tool
from fsr_core.settings import DEFAULT_MODELS, SERVICE_TITLES, Credentials, Settings

PAGE = "https://example.com/"
TASK = "This is a connection test. Call the tool `ready`, and write nothing else."
MOST_DOLLARS, MOST_TOKENS = 0.25, 10_000


def model_to_try(provider: str, credentials: Credentials) -> str:
    """The one that was chosen, else the provider's usual one, else the first that the server lists for chat."""
    if chosen := getattr(credentials, provider).model or DEFAULT_MODELS.get(provider):
        return str(chosen)
    listed = [name for name in list_models(provider, credentials) if "embed" not in name.lower()]
    if not listed:
        raise FsrError("The server answers, but lists no model. Load one there, or type its name.")
    return listed[0]


def check_model(spec: str, credentials: Credentials) -> str:
    def ready() -> Finished:
        """Confirm that you can call a tool."""
        return Finished(True)

    usages: list[Usage] = []
    backbone = open_backbone(spec, credentials, watched=True)
    model = Model(backbone, Budget(MOST_DOLLARS, MOST_TOKENS), usages.append, lambda: None)
    try:
        ending = run_session(model, "", TASK, [tool(ready)], max_turns=2)
    except CapReachedError:
        raise FsrError(f"{spec} answers, but used up this test's allowance without calling its tool.") from None
    if ending.name == "refused":
        raise FsrError(f"{spec} answers, but refused the test.")
    if not ending.value:
        raise NoToolsError(f"{spec} answers, but did not call its tool: use it as the writer only.")
    cost = sum(usages, Usage()).cost
    price = "It has no known price, so the token cap applies." if cost is None else f"The test cost ${cost:.4f}."
    return f"{spec} answered and called a tool. {price}"


def check_search(provider: str, credentials: Credentials) -> str:
    from fsr_core.retrieval.web.client import try_search

    try_search(provider, credentials)
    return f"{SERVICE_TITLES[provider]} answered a search."


def check_fetching(url: str, credentials: Credentials) -> str:
    from fsr_core.retrieval.web.client import Web

    # With the web off, Tavily cannot read the page in our place and hide a fault.
    with closing(Web(Settings(web=False), credentials)) as web:
        return f"{url} was read, as “{web.read(url).document.title}”."


def check_ranking() -> str:
    from fsr_core.retrieval import embeddings

    if embeddings.switched_off():
        return "Passages are ranked by their words alone, because FSR_EMBEDDINGS is off."
    embedder = embeddings.load_embedder()
    if embedder is None:
        raise FsrError(
            f"{embeddings.REPOSITORY} could not be downloaded, so passages are ranked by their words alone. "
            "Let this machine reach huggingface.co and its download hosts under hf.co, or set HF_ENDPOINT to a mirror."
        )
    embedder.embed([TASK])
    return "The ranking model is loaded."
