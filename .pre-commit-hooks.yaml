# Each runs the `skillberth` on the PATH.
- id: skillberth-restore
  name: Restore the locked skills
  entry: skillberth install --frozen
  language: system
  pass_filenames: false
  always_run: true
  stages: [post-checkout, post-merge, post-rewrite]

- id: skillberth-audit
  name: Audit the skills
  entry: skillberth audit
  language: system
  pass_filenames: false
  files: (^|/)(\.skillberth|skills)/

- id: skillberth-update
  name: Update the skills
  entry: skillberth update -y
  language: system
  pass_filenames: false
  always_run: true
  stages: [manual]
