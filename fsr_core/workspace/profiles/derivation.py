"""A source's profile from its own signs: the cover, the metadata, the file's name and the names that it keeps using."""

import re

from fsr_core.text.languages import language_of
from fsr_core.text.periods import named
from fsr_core.workspace.passages import Document
from fsr_core.workspace.profiles import dating, kinds, papers, subjects
from fsr_core.workspace.profiles.profile import PERIODIC, Genre, Profile
from fsr_core.workspace.profiles.wording import Wording

_FILED: tuple[Genre, ...] = (*PERIODIC[:3], "current report", "proxy statement", "prospectus")
_ISSUED: tuple[Genre, ...] = (*_FILED, "earnings release", "press release", "transcript", "presentation")


def derive(document: Document, filename: str = "") -> Profile:
    wording = Wording(document, filename)
    citation = papers.citation_of(wording)
    doi = document.doi or citation.doi
    kind = kinds.kind_of(wording, document.format, scholarly=bool(doi) or papers.reads_as_paper(wording))
    subject = "" if kind == "paper" else subjects.subject_of(wording, issued=kind in _ISSUED)
    if subject and kind in ("earnings release", "press release"):
        wording.title = next(filter(subjects.SPEAKING.match, [wording.title, *wording.headlines]), wording.title)
    period = dating.period_of(wording, kind)
    if subject and period.fiscal_year:  # the period then tells a series apart, and the file's name need not
        wording.title = wording.title.removesuffix(f" ({wording.file})")
    prose = (passage.text for passage in document.passages if not passage.is_table)
    profile = Profile(
        title=wording.title,
        subject=subject,
        names=subjects.names_of(wording, subject) if subject else (),
        tickers=subjects.tickers_of(wording, subject) if subject else (),
        kind=kind,
        form=kinds.form_of(wording) if kind in _FILED else "",
        period=period,
        published=_iso(document.published) or citation.published or dating.date_given(wording, kind, period),
        language=language_of(max([document.title, *prose][:40], key=len), default=""),
        authors=document.authors or citation.authors,
        publisher=document.publisher or citation.journal,
        doi=doi,
    )
    return profile.model_copy(update={"title": _title(profile, web_page=document.format == "html")})


def formal_title(profile: Profile) -> str:
    """Such as `Acme, Inc.: Quarterly report (Form 10-Q), Q2 FY2024, ended July 29, 2023`."""
    what = profile.kind.capitalize() + (f" (Form {profile.form})" if profile.form else "")
    return f"{profile.subject}: " + ", ".join(filter(None, [what, str(profile.period) or profile.published]))


def _title(profile: Profile, *, web_page: bool) -> str:
    """The largest words on a form's cover are the regulator's. Other sources keep their own title, made complete."""
    title = profile.title
    if profile.subject and profile.form and not (web_page and _names(profile, title)):
        return formal_title(profile)
    if web_page:
        return title
    if profile.subject and not _names(profile, title):
        if profile.kind in PERIODIC and profile.language == "en":
            return formal_title(profile)
        title = f"{profile.subject}: {title}"
    if profile.subject and profile.period.fiscal_year and not named(title, "year"):
        title += f", {profile.period}"
    return title


def _names(profile: Profile, title: str) -> bool:
    return any(name.casefold() in title.casefold() for name in (profile.subject, *profile.names))


def _iso(published: str) -> str:
    found = re.match(r"\d{4}(-\d\d){0,2}", published)
    return found[0] if found else ""
