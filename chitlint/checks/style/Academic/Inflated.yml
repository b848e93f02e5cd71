extends: existence
message: "“%s” claims much and says little. Say what is so."
level: warning
ignorecase: true
tokens:
  - groundbreaking
  - game-chang(?:er|ing)
  - cutting-edge
  - delv(?:es?|ed|ing) into
  - rich tapestry
  - a testament to
  - ever-evolving
  - plays? a (?:pivotal|crucial|vital) role
