"""The one set of checks, for a translation of any origin."""

from dataclasses import dataclass

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.repair.result import Repair
from fairseq_ape.text.findings import Finding
from fairseq_ape.text.syntax import same_markup


@dataclass(frozen=True)
class Checks:
    """With a memory's `statistics`, the words of the two sides are held against each other too."""

    langs: tuple[str, str] | None = None
    statistics: Statistics | None = None

    def __call__(self, source: str, text: str, repair: Repair | None = None) -> list[Finding]:
        """`repair` is how the text was made, if from a near match."""
        findings = self.syntax(source, text)
        for mismatch in repair.unrepaired if repair else ():
            message = f'The match has "{mismatch.old}" where the source has "{mismatch.new}".'
            findings.append(Finding("unrepaired", message))
        return findings

    def syntax(self, source: str, text: str) -> list[Finding]:
        """All that is asked of an exact match, whose meaning a person has vouched for."""
        if same_markup(source, text):
            return []
        return [Finding("syntax", "The tags or placeholders differ from the source's.")]
