"""Taking from a writer's new draft only what the changed evidence calls for. The rest of a text stays as it was."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby

from fsr_core.citations.claims import Claim, split_claims
from fsr_core.citations.leads import lead_level, remove_with_leads
from fsr_core.research.updates.redrafts.pieces import Piece, split_pieces
from fsr_core.research.writing.length import count_words

_JOINTS = {"sentence": " ", "item": "\n", "quotation": "\n>\n"}
_REWORDED = 0.4
"""Pieces on the same passage that are this much alike say the same thing."""
_UPDATED = 0.55
"""A piece on new evidence that is this much like an old one takes its place."""
_MOST_UNASKED = 1 / 3
"""A writer that changed a larger share of the pieces unasked has not copied the text, but written it again."""


@dataclass(frozen=True)
class Licence:
    """What a redraft may change."""

    untenable: Set[Claim]
    """Claims of the current text that have to be replaced or go."""
    fresh: Collection[str]
    """Ids of passages that are new or changed. What cites them may come in."""
    loose: Collection[str] = ()
    """Ids of passages that the notes say less about. What cites them goes if the draft leaves it out."""
    inferences: bool = False
    """Whether the draft decides on the sentences that cite nothing."""
    displaces: bool = False
    """Whether each new piece pushes out one that the draft leaves out, as in a list of the few main points."""
    by_hand: Collection[str] = ()
    """The analyst's sentences, which stay."""
    follows_through: bool = False
    """Whether the writer can tell what else a change makes untrue, as a model can and a digest cannot."""


def merged(current: str, draft: str, licence: Licence, words: int, current_id: Callable[[str], str]) -> str:
    merge = _Merge(current, draft, licence, current_id)
    if licence.follows_through and merge.is_faithful():
        return merge.as_drafted(draft)
    return merge.text(max(words, count_words(current)))


class _Merge:
    def __init__(self, current: str, draft: str, licence: Licence, current_id: Callable[[str], str]) -> None:
        self._current, self._licence = current, licence
        self._old, self._new = split_pieces(current), split_pieces(draft)
        self._ids = {piece: set(map(current_id, piece.ids)) for piece in (*self._old, *self._new)}
        self._stale = {piece for piece in self._old if any(claim in licence.untenable for claim in piece.claims)}
        self._stale_blocks = {piece.block_end for piece in self._stale}
        self._twins = self._pair()
        self._replaced: dict[Piece, str] = {}
        self._inserted: defaultdict[int, str] = defaultdict(str)
        self._added = 0
        self._place()

    def is_faithful(self) -> bool:
        """Whether the draft copies most of what it was to leave alone, so that its other changes are meant."""
        to_keep = [old for old in self._old if not (old in self._stale or old in self._replaced or self._may_go(old))]
        copied = {old for new, old in self._twins.items() if self._is_copy(new, old)}
        return bool(copied) and sum(old not in copied for old in to_keep) <= _MOST_UNASKED * len(self._old)

    def as_drafted(self, draft: str) -> str:
        """What was copied keeps citing the versions that it was checked against."""
        for new in reversed(self._new):
            if (old := self._twins.get(new)) and old not in self._stale and self._is_copy(new, old):
                draft = draft[: new.start] + old.text + draft[new.end :]
        return draft

    def text(self, words: int) -> str:
        """The merged text. If it is longer than that, what the draft leaves out goes, from the end."""
        twinned = set(self._twins.values())
        left_out = [p for p in self._old if self._new and p not in twinned and p.kind != "lead" and self._is_ours(p)]
        dropped = [piece for piece in left_out if self._may_go(piece)]
        spare = [p for p in reversed(left_out) if p.ids and not (self._may_go(p) or p in self._stale)]

        @cache
        def without(count: int) -> str:
            return self._spliced([*dropped, *spare[:count]])

        count = min(self._added, len(spare)) * self._licence.displaces
        if count_words(without(count)) > words:
            count = bisect_left(range(len(spare)), True, count, key=lambda n: count_words(without(n)) <= words)
        return without(count)

    def _pair(self) -> dict[Piece, Piece]:
        """For pieces of the draft, the current ones that they stand for. The closest pairs come first."""
        by_passage, by_title = defaultdict[str, list[Piece]](list), defaultdict[str, list[Piece]](list)
        for old in self._old:
            by_title[old.title].append(old)
            for id in self._keys(old):
                by_passage[id].append(old)
        scores: list[tuple[float, Piece, Piece]] = []
        for new in self._new:
            near = {old for id in self._keys(new) for old in by_passage[id]}
            near.update(old for old in by_title[new.title] if self._may_update(new, old))
            scores += ((score, new, old) for old in near if (score := self._likeness(new, old)))
        twins, taken = dict[Piece, Piece](), set[Piece]()
        for _, new, old in sorted(scores, key=lambda one: (-one[0], one[1].start, one[2].start)):
            if new not in twins and old not in taken:
                twins[new] = old
                taken.add(old)
        return twins

    def _keys(self, piece: Piece) -> set[str]:
        """Pieces on the same evidence share one of these."""
        return self._ids[piece] or {piece.text if piece.kind == "lead" else ""}

    def _may_update(self, new: Piece, old: Piece) -> bool:
        return bool(self._ids[new]) and (old in self._stale or self._is_fresh(new))

    def _likeness(self, new: Piece, old: Piece) -> float:
        if new.kind != old.kind and {new.kind, old.kind} & {"lead", "table"}:
            return 0
        if new.kind == "lead":
            return 3 * (new.text == old.text and new.title == old.title)
        same_evidence = bool(self._ids[new] & self._ids[old]) or not (new.ids or old.ids)
        if same_evidence and new.words == old.words:
            return 3
        ratio = SequenceMatcher(None, new.search_words, old.search_words, autojunk=False).ratio()
        return ratio + same_evidence if ratio >= (_REWORDED if same_evidence else _UPDATED) else 0

    def _place(self) -> None:
        at, leads = 0, list[Piece]()
        for _, block in groupby(self._new, key=lambda piece: piece.block_end):
            pieces = list(block)
            twins = [self._twins[piece] for piece in pieces if piece in self._twins]
            if twins:
                at, leads = self._work_in(pieces, twins[0]).block_end, []
            elif pieces[0].kind == "lead":
                leads = [*(one for one in leads if lead_level(one.text) < lead_level(pieces[0].text)), pieces[0]]
            elif wanted := self._wanted(pieces):
                at = self._end_of_group(at, lead_level(leads[0].text)) if leads else at
                body = _JOINTS.get(wanted[0].kind, "").join(piece.text for piece in wanted)
                text = "\n\n".join([*(lead.text for lead in leads), body])
                self._inserted[at] += f"\n\n{text}" if at else f"{text}\n\n"
                self._added, leads = self._added + len(wanted), []

    def _work_in(self, pieces: Sequence[Piece], first: Piece) -> Piece:
        """Merge a block of the draft that the current text has part of, and return the last such part."""
        wanted, before = self._wanted(pieces), None
        for piece in pieces:
            if twin := self._twins.get(piece):
                before = twin
                if self._takes_over(piece, twin):
                    self._replaced[twin] = _in_form_of(twin, piece)
            elif piece in wanted:
                host = before or first
                text, joint = _in_form_of(host, piece), _JOINTS[host.kind]
                self._inserted[host.end if before else host.start] += joint + text if before else text + joint
                self._added += 1
        return before or first

    def _wanted(self, block: Sequence[Piece]) -> list[Piece]:
        """New pieces on fresh evidence, and what their paragraph infers from them."""
        new = [piece for piece in block if piece not in self._twins]
        infers = self._licence.inferences or any(map(self._is_fresh, new))
        return [piece for piece in new if (self._is_fresh(piece) if piece.ids else infers)]

    def _takes_over(self, new: Piece, old: Piece) -> bool:
        if not self._is_ours(old) or old.kind == "lead":
            return False
        if old in self._stale:
            return True
        if self._is_copy(new, old):
            return False
        return self._is_fresh(new) if new.ids else self._licence.inferences or old.block_end in self._stale_blocks

    def _is_copy(self, new: Piece, old: Piece) -> bool:
        return new.words == old.words and self._ids[new] == self._ids[old]

    def _may_go(self, old: Piece) -> bool:
        if old.ids:
            return not self._ids[old].isdisjoint(self._licence.loose)
        is_inference = old.kind != "table" and not old.text.startswith("<!--")
        return is_inference and (self._licence.inferences or old.block_end in self._stale_blocks)

    def _is_fresh(self, piece: Piece) -> bool:
        return not self._ids[piece].isdisjoint(self._licence.fresh)

    def _is_ours(self, piece: Piece) -> bool:
        return any(claim.text not in self._licence.by_hand for claim in piece.claims)

    def _end_of_group(self, at: int, level: int) -> int:
        """A new lead must not come between an old one and what stands under it."""
        for piece in (piece for piece in self._old if piece.start >= at):
            if piece.kind == "lead" and lead_level(piece.text) <= level:
                break
            at = piece.block_end
        return at

    def _spliced(self, dropped: Sequence[Piece]) -> str:
        edits = [(piece.start, piece.end, text) for piece, text in self._replaced.items()]
        edits = sorted(edits + [(at, at, text) for at, text in self._inserted.items()])
        text = self._current
        for start, end, new in reversed(edits):
            text = text[:start] + new + text[end:]
        gone = [*self._licence.untenable, *(claim for piece in dropped for claim in piece.claims)]
        starts = {
            claim.start + sum(len(new) - (end - start) for start, end, new in edits if end <= claim.start)
            for claim in gone
            if claim.text not in self._licence.by_hand and not any(a <= claim.start < b for a, b, _ in edits)
        }
        return remove_with_leads(text, [claim for claim in split_claims(text) if claim.start in starts])


def _in_form_of(old: Piece, new: Piece) -> str:
    """As a sentence, a list item or a quotation, like the piece that it replaces or joins."""
    if new.kind == old.kind or not (old.claims and new.claims):
        return new.text
    return old.text[: old.claims[0].start - old.start] + new.text[new.claims[0].start - new.start :]
