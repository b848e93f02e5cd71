"""Starting a draft, and making a finished document of it. None of this writes prose."""
