"""The pipeline's steps for one batch: segment, mask, draft, unmask and join."""

from collections.abc import Sequence
from dataclasses import replace

from fairseq_ape.pipeline.candidates import Drafter
from fairseq_ape.pipeline.choice import choose
from fairseq_ape.pipeline.paragraphs import cut_request, join
from fairseq_ape.pipeline.result import Request, Translation
from fairseq_ape.pipeline.rewriting import rewrite
from fairseq_ape.text.masking import Mask
from fairseq_ape.text.syntax import survives, syntax_findings


def translate_batch(drafter: Drafter, requests: Sequence[Request]) -> list[Translation]:
    cuts = {request: _segment(drafter, request) for request in dict.fromkeys(requests)}
    sentences = [piece for pieces in cuts.values() for piece in pieces if isinstance(piece, Request)]
    drafts = _translate_sentences(drafter, sentences)

    # A memory can hold whole paragraphs, whose near match may beat the sentences' translations.
    paragraphs = [request for request, pieces in cuts.items() if pieces != [request]]
    matcher = replace(drafter, memory_only=True)
    whole_matches = _translate_sentences(matcher, paragraphs) if drafter.memory is not None else {}
    for request in paragraphs:
        pieces = [piece if isinstance(piece, str) else drafts[piece] for piece in cuts[request]]
        joined = _check_whole(drafter, request, join(request.source, pieces))
        drafts[request] = choose([joined, whole_matches.get(request, joined)])
    return [drafts[request] for request in requests]


def _segment(drafter: Drafter, request: Request) -> list[Request | str]:
    """Text with an exact match stays whole. So does foreign MT, as one sentence may not show its language."""
    pieces = cut_request(request)
    if pieces == [request] or drafter.exact(request):
        return [request]
    if drafter.editor and request.mt and drafter.editor.is_foreign(request.mt):
        return [request]
    return pieces


def _translate_sentences(drafter: Drafter, requests: Sequence[Request]) -> dict[Request, Translation]:
    exact = {request: drafter.exact(request) for request in dict.fromkeys(requests)}
    found = {request: match for request, match in exact.items() if match}
    for request, match in found.items():
        drafter.judge_given_mt(request, match)
    drafts = _draft(drafter, [request for request in exact if request not in found])
    contested = [request for request, match in found.items() if drafter.needs_mt(request, match)]
    for request, mt in _draft(replace(drafter, mt_only=True), contested).items():
        found[request] = choose([found[request], mt])
    return found | drafts


def _draft(drafter: Drafter, requests: Sequence[Request]) -> dict[Request, Translation]:
    if not requests:
        return {}
    masks = {request: Mask.of(request.source, request.dialect) for request in requests}
    masked = [
        replace(request, source=mask.text, mt=request.mt and mask.apply(request.mt))
        for request, mask in masks.items()
    ]
    drafts = zip(requests, drafter.draft(masked), strict=True)
    return {request: _unmask(request, masks[request], draft) for request, draft in drafts}


def _unmask(request: Request, mask: Mask, draft: Translation) -> Translation:
    if draft.origin == "none":
        return replace(draft, source=request.source)
    if draft.mt_is_given and draft.text == draft.mt:
        text = request.mt or ""  # Byte for byte.
    else:
        text = mask.restore(draft.text, like=draft.match.target if draft.match else None)
    if draft.mt is not None:
        draft = replace(draft, mt=request.mt if draft.mt_is_given else mask.restore(draft.mt))
    draft = rewrite(draft, request.source, text)
    if request.dialect and "syntax" not in draft.failures:  # The checks saw the text without its dialect.
        findings = syntax_findings(request.source, text, request.dialect)
        return replace(draft, warnings=(*draft.warnings, *findings))
    return draft


def _check_whole(drafter: Drafter, request: Request, joined: Translation) -> Translation:
    """A tag or a number can span sentences, or stand in different ones on the two sides."""
    if request.mt is not None and not survives(request.source, request.mt, joined.text):
        return drafter.raw_mt(request, request.mt)
    if joined.origin == "none" or joined.failures:
        return joined
    findings = syntax_findings(request.source, joined.text, request.dialect)
    return replace(joined, warnings=(*joined.warnings, *findings))
