# Makes app/, a repository with one release and three commits since.
set -e
git init --quiet app
commit() {
  git -C app -c user.name=Example -c user.email=example@example.com commit --quiet --allow-empty -m "$1"
}
commit "feat: convert CSV to JSON"
git -C app tag v1.0.0
commit "feat!: rename --out to --output"
commit "fix: keep the last row when a file has no final newline"
commit "chore: reformat the tests"
