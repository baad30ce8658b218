"""Prices and context windows, from the table that ships with genai-prices. Nothing is fetched."""

import ipaddress
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation

PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".corp", ".home.arpa")


def price(
    spec: str,
    input_tokens: int,
    output_tokens: int,
    cached: int = 0,
    *,
    cache_writes: int = 0,
    base_url: str | None = None,
) -> float | None:
    """US dollars for one call, or None when unknown. A `compatible:` model has a price only at a public `base_url`."""
    found = _look_up(
        spec,
        base_url,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=cached,
        cache_write_tokens=cache_writes,
    )
    # A model that is listed as free counts as unpriced, or no cap would apply to it.
    if found is None or (not found.total_price and input_tokens + output_tokens):
        return None
    return float(found.total_price)


def listed_window(spec: str, base_url: str | None) -> int | None:
    found = _look_up(spec, base_url)
    return found.model.context_window if found else None


def _look_up(spec: str, base_url: str | None, **counts: int) -> "PriceCalculation | None":
    provider, _, model = spec.partition(":")
    if not model or (provider == "compatible" and _is_private(base_url)):
        return None
    from genai_prices import Usage, calc_price

    usage = Usage(**counts)
    if provider == "compatible":
        with suppress(LookupError):
            return calc_price(usage, model, provider_api_url=base_url)
    # A gateway that is not listed is taken to charge the maker's price. Gateways write maker/model:route.
    name, _, route = model.rpartition("/")[2].partition(":")
    for listed in (model,) if route == "free" else (model, name):
        with suppress(LookupError):
            return calc_price(usage, listed, provider_id=None if provider == "compatible" else provider)
    return None


def _is_private(base_url: str | None) -> bool:
    host = urlsplit(base_url or "").hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(PRIVATE_SUFFIXES)
