"""Post-edit from Python: `python examples/post_edit.py MODEL`, with a model trained on examples/sample."""

import sys

from fairseq_ape import PostEditor, ter

editor = PostEditor(sys.argv[1])
source, mt = "Do you want to save the file %s?", "Wollen Sie die Akte %s retten?"
edited = editor.edit(source, mt)
print(edited)
print(f"{ter(mt, edited).edits} edits")

for edit in editor.edit_all(
    [("Open the page.", "Öffnen Sie die Seite."), ("Open the layer.", "Öffnen Sie die Schicht.")]
):
    print("changed" if edit.changed else "kept   ", edit.text)
