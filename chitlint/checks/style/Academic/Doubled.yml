extends: existence
message: "A word is doubled in “%s”."
level: warning
ignorecase: true
tokens:
  - (the|an?|of|to|and|for|with|are|was|were|by) \1
