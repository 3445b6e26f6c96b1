"""`fairseq-ape serve`: drafts over HTTP, the protocols of translators' tools, and a page to review jobs."""
