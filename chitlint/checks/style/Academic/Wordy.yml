extends: substitution
message: "Write “%s” for “%s”."
level: warning
ignorecase: true
swap:
  in order to: to
  due to the fact that: because
  owing to the fact that: because
  despite the fact that: although
  at this point in time: now
  a large number of: many
  has the ability to: can
  for the purpose of: for
  in the event that: if
  very unique: unique
