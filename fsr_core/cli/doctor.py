"""`fsr doctor`: tries the model, search, fetching and ranking side by side."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

from fsr_core.accounts import doctor
from fsr_core.backbones.background import start
from fsr_core.cli.display import printable
from fsr_core.cli.options import own_credentials
from fsr_core.errors import FsrError
from fsr_core.settings import EXTRACTIVE, Credentials


def examine(arguments: Namespace) -> int:
    credentials = own_credentials(arguments.base_url)
    checks: dict[str, Callable[[], str]] = {"Model": partial(_model, arguments, credentials)}
    if arguments.web:
        checks["Search"] = partial(doctor.check_search, arguments.search or credentials.default_search(), credentials)
    if arguments.web or arguments.url:
        checks["Fetching"] = partial(doctor.check_fetching, arguments.url or doctor.PAGE, credentials)
    checks["Ranking"] = doctor.check_ranking
    failed = False
    for name, result in {name: start(check) for name, check in checks.items()}.items():
        try:
            line = f"ok      {name}: {result.result()}"
        except FsrError as error:
            line, failed = f"FAILED  {name}: {error}", True
        print(printable(line), flush=True)
    return int(failed)


def _model(arguments: Namespace, credentials: Credentials) -> str:
    spec = arguments.backbone or credentials.default_backbone()
    if not arguments.backbone and (arguments.base_url or (spec == EXTRACTIVE and credentials.compatible.base_url)):
        spec = f"compatible:{doctor.model_to_try('compatible', credentials)}"
    if spec == EXTRACTIVE:
        return "None is set up, so a research gives a digest of quotations."
    return doctor.check_model(spec, credentials)
