"""An OpenID Connect provider on loopback, which vouches for whatever address is typed into its form."""

import json
import secrets
import time
from html import escape
from urllib.parse import urlencode

from joserfc import jwt
from joserfc.jwk import RSAKey

from tests.support.site import Site, as_json, redirect


class IdentityProvider(Site):
    def __init__(self):
        super().__init__()
        self._key = RSAKey.generate_key(auto_kid=True)
        self._grants = {}
        endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "end_session")}
        self.pages = {
            "/.well-known/openid-configuration": as_json(
                {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints}
            ),
            "/keys": as_json({"keys": [self._key.as_dict(private=False)]}),
            "/authorization": self._ask,
            "/grant": self._grant,
            "/token": self._token,
            "/end_session": "<p>Signed out.</p>",
        }

    def _ask(self, request):
        asked = f'<input type="hidden" name="asked" value="{escape(json.dumps(request.fields))}">'
        return f'<form action="/grant">{asked}<input name="user" placeholder="sub"><button>Authorize</button></form>'

    def _grant(self, request):
        asked, user, code = json.loads(request.fields["asked"]), request.fields["user"], secrets.token_hex()
        self._grants[code] = {"sub": user, "email": user, "aud": asked["client_id"], "nonce": asked["nonce"]}
        return redirect(f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")

    def _token(self, request):
        now = int(time.time())
        claims = {**self._grants.pop(request.fields["code"]), "iss": self.url, "iat": now, "exp": now + 3600}
        signed = jwt.encode({"alg": "RS256", "kid": self._key.kid}, claims, self._key)
        return as_json({"token_type": "Bearer", "access_token": secrets.token_hex(), "id_token": signed})
