"""An Office equation on one line."""

import re

from fsr_core.retrieval.readers.office.package import Element, attribute, name_of, under, value_at

_SHAPES = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "sPre": "^{sup}_{sub} {e}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
    "func": "{fName} {e}",
}


def equation(element: Element) -> str:
    kind = name_of(element)
    if kind == "t":
        return str(element.text or "")
    if kind == "del" or kind.endswith("Pr"):
        return ""
    parts = (
        {name_of(child): _grouped(equation(child)) for child in element} if kind in (*_SHAPES, "rad", "nary") else {}
    )
    if kind in _SHAPES:
        # The space keeps 1½ from becoming 11/2.
        return " " * (kind == "f") + re.sub(r"{(\w+)}", lambda part: parts.get(part[1], ""), _SHAPES[kind])
    if kind == "rad":
        return f"{parts.get('e')}^(1/{parts['deg']})" if parts.get("deg") else f"√{parts.get('e')}"
    if kind == "nary":
        bounds = "".join(sign + parts[name] for sign, name in (("_", "sub"), ("^", "sup")) if parts.get(name))
        return f"{value_at(element, 'naryPr/chr', '∫')}{bounds} {parts.get('e', '')}"
    if kind == "d":
        start, end = (
            attribute(element.find(f"{{*}}dPr/{{*}}{name}"), "val", usual)
            for name, usual in (("begChr", "("), ("endChr", ")"))
        )
        return start + ", ".join(map(equation, under(element, "e"))) + end
    return {"m": "; ", "eqArr": "; ", "mr": ", "}.get(kind, "").join(filter(None, map(equation, element)))


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[-−]?[\w.,%]*|\([^()]*\)", text) else f"({text})"
