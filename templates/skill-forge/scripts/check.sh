#!/bin/sh
# Passes if skillberth is on the PATH and refuses a draft that rests on nothing.
skillberth forge draft mere-speculation --evidence missing.log --recurs 3 --dry-run --json |
  grep '"gate-evidence"'
