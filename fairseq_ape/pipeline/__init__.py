"""The one path from a source to its translation: segment, mask, find candidates, check, choose, unmask."""
