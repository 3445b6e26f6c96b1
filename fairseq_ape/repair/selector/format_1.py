"""The columns of the trees in a memory of format 1, which stored no names. These lists never change."""

from fairseq_ape.repair.selector.table import Names


def _names(names: str, *prefixes: str) -> Names:
    return tuple(prefix + name for prefix in prefixes or [""] for name in names.split())


_PROFILE = """
    words phrase longest_phrase neighbours nearest_neighbour engine direct inverse fertility in_query rarity
    stray_literal verbatim capital access_key bracket phrase_bigrams longest_phrase_bigrams
    neighbours_bigrams nearest_neighbour_bigrams engine_bigrams log_probability unigram_log_probability
    unseen_2grams unseen_3grams unseen_4grams worst ending_log_probability ending_unigram_log_probability
    ending_unseen_2grams ending_unseen_3grams ending_unseen_4grams ending_worst surplus coverage
    missing_literals open_brackets least_support least_bigram_support
"""
_COMPARED = "log_probability ending_log_probability phrase phrase_bigrams coverage"
_CLAIMS = """
    votes chance chance_in_context loose_chance count same_case left_context right_context window composed
    reordered engine engine_in_context engine_located copied carried aligned_span whole_span
"""
_EXTREMES = "words unseen_2grams worst ending_worst least_support least_bigram_support"
_AVERAGED = "phrase longest_phrase neighbours nearest_neighbour engine direct inverse"
_PLACEMENT = """
    old_size new_size further_gaps added_over_new removed_over_old growth_over_source removed_kept
    removed_stale removed_unlinked stale_left left_anchor right_anchor target_before target_after
    source_before source_after old_unlinked old_moved new_literals new_capitals new_access_keys new_moved
    new_known rank score gaps length_ratio has_engine
"""
_DESCRIPTION = """
    rank score net_saving saving patches open_gaps open_new_words open_old_words stale_left translated_words
    unlinked_words
"""

_PATCH = (
    *_names(_CLAIMS),
    *_names(_PROFILE, "change."),
    *_names(_COMPARED, "behind_best."),
    *_names("votes chance chance_in_context", "behind_best.", "best.", "idle."),
    *_names(_EXTREMES, "after.", "before."),
    *_names(_AVERAGED, "mean_after.", "mean_before."),
    *_names(_PLACEMENT),
)
_DRAFT = (
    *_names(_DESCRIPTION, "", "over_rule.", "over_second."),
    *_names(_PROFILE, "over_rule.", "over_second.", "per_word."),
    "query_size",
    *_names(f"{_COMPARED} net_saving", "behind_best."),
    *_names("mean over_rule over_least", "by_score.", "by_saving."),
    *_names("from_rule from_second from_next_neighbour from_engine"),
)
_SEAM = (
    *_names(_PROFILE, "change.", "before.", "after."),
    *_names("kind fluency_rank distance origin_before origin origin_after position"),
)
COLUMNS = (_DRAFT, _SEAM, _DRAFT, _PATCH, _PATCH)  # In the order of the stored trees.
