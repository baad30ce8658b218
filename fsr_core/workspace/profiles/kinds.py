"""What kind of document a source calls itself."""

import re

from fsr_core.workspace.passages import Format
from fsr_core.workspace.profiles.profile import Genre
from fsr_core.workspace.profiles.subjects import TITLED
from fsr_core.workspace.profiles.wording import Wording

_NAMES: dict[Genre, str] = {
    "transcript": r"transcript|(?:earnings|conference) call",
    "earnings release": r"(?:reports|announces|posts|delivers)\b.{0,70}\b(?:results|earnings)|earnings release"
    r"|(?:quarter|year|interim|annual|preliminary|q[1-4])\b.{0,25}\b(?:results|earnings)|決算|业绩(?:公告|快报)",
    "annual report": r"annual report|integrated report|geschäftsbericht|jahres(?:bericht|abschluss)|rapport annuel"
    r"|(?:informe|memoria|relatório) anual|relazione (?:finanziaria )?annuale|jaarverslag|årsredovisning"
    r"|年度报告|年度報告|有価証券報告書|사업보고서",
    "quarterly report": r"quarterly (?:report|statement)|quartals(?:bericht|mitteilung)|rapport trimestriel"
    r"|informe trimestral|季度报告|四半期報告書|분기보고서",
    "half-year report": r"(?:half[ -]year(?:ly)?|semi-?annual|interim) (?:financial )?report|halbjahres\w*bericht"
    r"|rapport (?:financier )?semestriel|informe semestral|半年度报告|中期报告|반기보고서",
    "current report": r"current report|ad[ -]hoc[ -](?:announcement|mitteilung)",
    "proxy statement": r"proxy statement|notice of (?:the )?annual (?:general )?meeting",
    "prospectus": r"prospectus|招股说明书",
    "press release": r"(?:press|news|media) release|for immediate release|pressemitteilung|communiqué de presse"
    r"|(?:nota|comunicado) de prensa|新闻稿|プレスリリース",
    "minutes": r"minutes of (?:the|a)\b|meeting minutes|protokoll|procès-verbal|議事録|会议纪要",
    "contract": r"^(?:[\w-]+ ){0,4}(?:agreement|contract|\w*vertrag)$|^contrat de|合同$|契約書",
}
_NAMED = re.compile("|".join(f"(?P<kind_{n}>{name})" for n, name in enumerate(_NAMES.values())), re.I | re.M)
_BY_FORMAT: dict[Format, Genre] = {"pptx": "presentation", "xlsx": "data", "xls": "data", "csv": "data"}
_FORM = re.compile(r"\b(?:FORM|Form)\s+(\d{1,2}-[A-Z]{1,3}(?:/A)?|[A-Z]-\d{1,2}(?:/A)?)(?![\w-])")
_PERIOD_IN_TITLE = re.compile(r"\b(?:(?P<quarter>quarter(?:ly period)?)|year) ended\b")
_WIRE = re.compile(r"(?i)business ?wire|pr ?newswire|globe ?newswire|\btoday (?:announced|reported)")


def kind_of(wording: Wording, format: Format, *, scholarly: bool) -> Genre:
    if scholarly:
        return "paper"
    if format in _BY_FORMAT:
        return _BY_FORMAT[format]
    filed = bool(form_of(wording))
    if TITLED.match(wording.title) and (ended := _PERIOD_IN_TITLE.search(wording.title)):
        return "quarterly report" if ended["quarter"] else "annual report"
    if filed or format != "html" or _WIRE.search(wording.front):
        places = [wording.cover] * filed + [wording.title, *wording.headlines, wording.file]
        named = [list(_NAMES)[int(str(found.lastgroup)[5:])] for found in map(_NAMED.search, places) if found]
        if named[:1] == ["half-year report"] and re.search(r"(?i)\b(?:quarter|three months)\b", wording.cover[:300]):
            return "quarterly report"  # an interim report may be either
        if named:
            return "earnings release" if named[0] == "press release" and "earnings release" in named else named[0]
    return "press release" if _WIRE.search(wording.cover) else "article" if format == "html" else ""


def form_of(wording: Wording) -> str:
    """The form that heads a cover, and not one that a sentence mentions."""
    found = _FORM.search(wording.cover)
    if found is None or re.search(r"\b(?:a|[a-z]{2,}) $", wording.cover[: found.start()]):
        return ""
    return found[1]
