extends: existence
message: "“%s” adds nothing. Cut it, and make the point."
level: warning
ignorecase: true
tokens:
  - it is (?:important|interesting) to note that
  - it is worth (?:noting|mentioning) that
  - it should be noted that
  - it goes without saying
  - needless to say
  - as a matter of fact
  - obviously
