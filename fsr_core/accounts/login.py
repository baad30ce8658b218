"""Who may sign in, and through which OpenID Connect provider. With none of this set, there is one local user."""

import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from fsr_core.errors import FsrError
from fsr_core.settings import home
from fsr_core.workspace.files import fingerprint, holding, read_text, write_atomically

VARIABLES = ("FSR_PUBLIC_URL", "FSR_OIDC_ISSUER", "FSR_OIDC_CLIENT_ID", "FSR_OIDC_CLIENT_SECRET", "FSR_ALLOWED_USERS")


@dataclass(frozen=True)
class Login:
    public_url: str
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    allowed: frozenset[str]
    """E-mail addresses, and domains as `@example.org`."""

    @classmethod
    def from_environment(cls) -> Self | None:
        values = [os.environ.get(name, "").strip() for name in VARIABLES]
        if not any(values):
            return None
        if not all(values):
            raise FsrError(f"Login is only partly set up: {VARIABLES[values.index('')]} is missing.")
        url, issuer, client_id, client_secret, allowed = values
        parts = urlsplit(url.rstrip("/"))
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path:
            raise FsrError("FSR_PUBLIC_URL must be an address with no path, such as https://research.example.org.")
        names = frozenset(name if "@" in name else f"@{name}" for name in allowed.lower().replace(",", " ").split())
        return cls(parts.geturl().lower(), issuer.rstrip("/"), client_id, client_secret, names)

    def allows(self, email: str) -> bool:
        name, _, domain = email.partition("@")
        return bool(name and domain) and not self.allowed.isdisjoint((email, f"@{domain}"))

    def user_of(self, claims: Mapping[str, object]) -> str | None:
        """The user that the provider vouches for, if they are allowed in. Some providers omit `email_verified`."""
        email = str(claims.get("email") or "")
        verified = str(claims.get("email_verified", True)).lower() == "true"
        # Lower-casing other scripts could turn one person's address into another's.
        return email.lower() if verified and email.isascii() and self.allows(email.lower()) else None

    def auth_section(self) -> dict[str, str]:
        """As Streamlit's secrets hold it."""
        return {
            "redirect_uri": f"{self.public_url}/oauth2callback",
            "server_metadata_url": f"{self.issuer}/.well-known/openid-configuration",
            "client_id": self.client_id,
            "client_secret": self.client_secret,
            "cookie_secret": _cookie_secret(),
        }


def sign_out(claims: Mapping[str, object]) -> None:
    """End one sign-in for every tab, server and copy of its cookie."""
    write_atomically(_sign_out_mark(claims), "", mode=0o600)


def is_signed_in(claims: Mapping[str, object]) -> bool:
    return bool(claims.get("is_logged_in")) and not _sign_out_mark(claims).exists()


def _sign_out_mark(claims: Mapping[str, object]) -> Path:
    return (
        home() / "accounts" / "signed-out" / fingerprint(*(str(claims.get(name)) for name in ("sub", "iat", "nonce")))
    )


def _cookie_secret() -> str:
    """Made once for the data folder, so that a restart signs nobody out."""
    path = home() / "accounts" / "cookie-secret"
    with holding(path.with_name(".lock")):
        if not path.exists():
            write_atomically(path, secrets.token_urlsafe(48), mode=0o600)
    return read_text(path)
