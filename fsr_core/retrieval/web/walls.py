"""Noticing when what a site sent is a wall in front of the page, or says that there is no such page."""

import re

from fsr_core.errors import UnreadableError
from fsr_core.retrieval.web.errors import NeedsScriptsError
from fsr_core.workspace.passages import Document

# Real articles quote these phrases too, so they count only in a text too short to be one.
WALL_CHARACTERS = 700
NEEDS_SCRIPTS = "it is empty without JavaScript"
WALLS = {
    "it is blocked by a check for robots": re.compile(
        r"verify(ing)? (that )?you are (a )?human|are you a robot|you.re not a robot|checking your browser"
        r"|unusual traffic from|complete the (captcha|security check)|^(access denied|just a moment\W*)$"
        r"|you.re not a (bot|machine)|you (have been|are) blocked|automated (scraping|requests|access)"
        r"|request (was |has been )?(blocked|unsuccessful)|press (&|and) hold|think you (were|are) a bot"
        r"|kein roboter|pas un robot|no eres un robot|zugriff verweigert|accès refusé|acceso denegado"
        r"|请完成安全验证|人机验证",
        re.IGNORECASE | re.MULTILINE,
    ),
    "it is paywalled or needs a login": re.compile(
        r"(subscribe|sign in|log ?in|register)( now)? to (continue|keep reading|read|unlock|view)|subscribers only"
        r"|already a subscriber|(登录|订阅|付费)后(可|即可)?(继续)?(阅读|查看)",
        re.IGNORECASE,
    ),
    NEEDS_SCRIPTS: re.compile(
        r"(please|need to|must) (enable|turn on) (javascript|js)\b|javascript is (required|disabled)", re.IGNORECASE
    ),
}
# How publishers tell search engines that a page is paywalled, in any language.
NOT_FREE = re.compile(rb'"isAccessibleForFree"\s*:\s*"?[Ff]alse')
# These are told by the page's title or headline, since any text may use their words.
HEADLINE_CHARACTERS = 2000
HEADLINES = {
    "it is blocked by a check for robots": re.compile(
        r"(?i)(attention required|access (to this page has been )?denied|403 forbidden|pardon our interruption"
        r"|just a moment|(human|security|bot) (verification|check)|(sorry, )?you have been blocked"
        r"|making sure you.re not a bot|too many requests)\W*"
    ),
    "the site says that there is no such page": re.compile(
        r"(?i)(\w+[,!] )?((error )?404( error)?\W*)?(404|((the|this|that) )?((page|file|article|content) )?not found"
        r"|((the|this|that) )?(page|article|content)( you.{0,25})? (is |was )?(no longer (available|exists)"
        r"|unavailable|(does not|doesn.t) exist|(can.{1,3}t|could.{2,3}t) be found)"
        r"|we (can.{1,3}t|could.{2,3}t) (seem to )?find (the|that|this) page.*|seite (wurde )?nicht gefunden"
        r"|page (introuvable|non trouvée)|página (no|não) encontrada|pagina (non trovata|niet gevonden)"
        r"|страница не найдена|页面(不存在|未找到)|找不到(该)?(页面|网页)|.{0,8}ページが見つかりません.{0,4})\W*"
    ),
}
CONSENT_CHARACTERS = 4000
_ASKS_CONSENT = re.compile(
    r"(?i)\b(we|our partners)\b.{0,40}\buse cookies|(site|website) uses cookies|value your privacy|before you continue"
    r"|(accept|reject) all|(verwenden|nutzen) cookies|bevor sie\b|alle akzeptieren|utilisons des cookies|tout accepter"
    r"|(usamos|utilizamos|utilizziamo i?|gebruiken) ?cookie|aceptar tod"
)
_OF_CONSENT = re.compile(r"(?i)cookie|consent|privacy|personali[sz]|\baccept|\breject|einwillig|zustimm|datenschutz")


def refuse_wall(document: Document, data: bytes) -> None:
    size = sum(len(passage.text) for passage in document.passages)
    if size > CONSENT_CHARACTERS:
        return
    text = "\n".join([document.title, *(passage.text for passage in document.passages)])
    if size <= WALL_CHARACTERS:
        if NOT_FREE.search(data):
            raise UnreadableError("it is paywalled")
        for cause, signs in WALLS.items():
            if signs.search(text):
                raise (NeedsScriptsError if cause == NEEDS_SCRIPTS else UnreadableError)(cause)
    headlines = re.split(r" [|·»›–—-] |: ", f"{document.title} | {document.passages[0].heading}")
    for cause, signs in HEADLINES.items():
        if size <= HEADLINE_CHARACTERS and any(map(signs.fullmatch, headlines)):
            raise UnreadableError(cause)
    about_consent = sum(len(line) for line in text.splitlines() if _OF_CONSENT.search(line))
    # Whoever asks for a site's cookie policy means to read it.
    if _ASKS_CONSENT.search(text[:500]) and about_consent > size / 2 and "policy" not in document.title.lower():
        raise UnreadableError("it only asks for consent to cookies")
