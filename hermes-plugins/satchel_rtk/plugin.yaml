name: satchel-rtk
version: 1.0.0
description: Shortens the output of commands that succeeded, with rtk. Installed by Satchel.
kind: standalone
provides_hooks:
  - transform_terminal_output
