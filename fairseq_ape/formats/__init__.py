"""Files in and out: lines, n-best lists, TMX, XLIFF and PO, and the spans that must survive an edit."""
