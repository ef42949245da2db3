"""How people write the circumstances of a face. Whatever is not plainly understood is unknown (``None``)."""

import re
from collections.abc import Iterator

from outburst import catalogue
from outburst.rules.book import FaceType

_YES = r"yes|y|true|1|是|有|√|✓"
_NO = r"no|n|false|0|none|nil|否|无|没有|不是|×"
_PRECURSOR = (
    r"喷 *(孔|煤|瓦斯)|[顶夹卡吸抱] *钻|煤炮|片帮|掉渣|外鼓|忽大忽小|预兆|征兆|前兆|动力现象"
    r"|blowout|\bjam(med|ming)?\b|\bkick\b|precursor"
)
_INSTRUCTION = r"(如(?![图上下])|若|一旦|是否|\bif\b|whether).*"
_TITLE = r"(?im)^[^,;。\n]*(记录表?|台账|records?|log)[\d年月日 ()./-]*$"
_SIGN = rf"(明显)?的?(突出)?({_PRECURSOR}|异常)s?(现象|情况)?"
_NONE_SEEN = (
    rf"((?<![有非是])无|未见|未发现|未出现|未发生|没有|\bno ){_SIGN}(([、 等及和或]| or )?{_SIGN})*等?(现象)?"
    r"(?=[、 ]?[有但无未]|[,;。\n]|$)"
    rf"|{_SIGN}: ?(无|否|没有|none|no)\b"
)
_PREVENTION = rf"防[止治范]?({_PRECURSOR})"
_QUOTED = r"(?i)((?:gas )?[^\s,、:=]{1,20}?)(?: ?[:=] ?|(?<=[一-鿿]) ?)(\d+(?:\.\d+)?) ?([a-z][a-z\d/]*)?"
_A_LIMIT = r"(?i)临界|阈值|限值|limit|threshold|critical"
_DENIED = r"[无未没不非否]|\b(no|not|none|without)\b"

# Words in free text that forbid assuming the milder circumstance.
ABOUT_PRECURSORS = rf"(?i){_PRECURSOR}"
ABOUT_UNCOVERING = r"(?i)揭煤|湿煤?样|uncover|wet sample"
ABOUT_A_READING = r"(?i)压力|含量|钻屑|初速|k[1₁]|h[2₂]|pressure|content|cuttings|[spwq](max)?值? ?[:=：＝]"
ABOUT_A_ZONE = r"(?i)(^|[^非无])构造(破坏)?[带区]|structural zone"


def precursors(text: str) -> bool | None:
    text = text.casefold()
    text = re.sub(_NONE_SEEN, ";", text).strip("、,;。 ")
    if re.fullmatch(rf"|{_NO}|正常|normal|未见|未发现", text):
        return False
    clauses = re.split(r"[,;。]", text)
    seen = any(re.search(_PRECURSOR, clause) and not re.search(_DENIED, clause) for clause in clauses)
    return True if seen or re.fullmatch(rf"{_YES}|seen|observed", text) else None


def precursors_in_notes(text: str) -> bool | None:
    """Free text counts only where it names a precursor, outside any standing instruction."""
    text = re.sub(rf"(?:是否|有无)(\w+) ?: ?(?:{_YES})\b", r";\1;", text.casefold())
    clauses = [
        re.sub(rf"^(备?注|说明|notes?)\s*:|{_INSTRUCTION}|{_PREVENTION}", "", clause).strip(" ,")
        for clause in re.split(r"[;。\n]", re.sub(_NONE_SEEN, ",", text))
    ]
    found = {precursors(clause) for clause in clauses if re.search(_PRECURSOR, clause)}
    return True if True in found else None if None in found else False


def precursors_in_remarks(text: str) -> bool | None:
    """As in notes, but a sheet may be entitled a record of precursors without holding any."""
    return precursors_in_notes(re.sub(_TITLE, "", text))


def readings_in(text: str) -> Iterator[tuple[str, float]]:
    """The statutory readings that free text quotes, as in 复测K1=0.62. A limit is no reading."""
    for clause in re.split(r"[;。\n]", text):
        for name, figure, unit in () if re.search(_A_LIMIT, clause) else re.findall(_QUOTED, clause):
            meaning = catalogue.understand(name.rstrip("为达到"))
            if (known := meaning.indicator or meaning.resembles) and known.statutory:
                stated = known.find_unit(unit) or meaning.unit or known.unit
                yield known.key, float(figure) * float(known.units.get(stated, 1))


def structural_zone(text: str) -> bool | None:
    return _either(
        text,
        rf"{_YES}|(地质)?构造(破坏)?[带区]|断层带?|structural( zone)?",
        rf"{_NO}|[非无]构造[带区]?|正常[带区]?|normal",
    )


def wet(text: str) -> bool | None:
    return _either(text, r"wet( sample)?|湿(煤)?样?", r"dry( sample)?|干(煤)?样?")


def face_type(text: str) -> FaceType | None:
    text = text.casefold()
    # Uncovering has the stricter limits, so it wins in a name such as 石门揭煤掘进.
    if re.search(r"揭煤|石门|uncover|cross-?cut", text):
        return "uncovering"
    if re.search(r"采煤|回采|综采|综放|炮采|longwall", text):
        return "longwall"
    return "heading" if re.search(r"掘进|煤巷|综掘|炮掘|heading|roadway|development", text) else None


def _either(text: str, yes: str, no: str) -> bool | None:
    text = text.casefold()
    return True if re.fullmatch(yes, text) else False if re.fullmatch(no, text) else None
