"""Writing a reference by editing a good run."""

from trajeval.editor.editor import ReferenceEditor, edit_reference

__all__ = ["ReferenceEditor", "edit_reference"]
