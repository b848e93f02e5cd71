"""What every layer shares: files, Git, configuration, findings.

The gate imports this package, so it avoids ``typing``, ``dataclasses``, ``pathlib`` and
``subprocess``: each costs about as much as the gate's own work.
"""
