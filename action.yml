name: Skillberth
description: Restore or audit a project's Agent Skills, or open a pull request that updates them.

inputs:
  command:
    description: restore, audit or update. An audit restores first.
    default: restore
  arguments:
    description: Further flags for that command, such as --strict or --latest.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  branch:
    description: For update, the branch of the pull request.
    default: skillberth/update
  token:
    description: Reads private sources on GitHub. For update it must write contents and pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - name: Find or build Skillberth
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # The project's own release comes first. Otherwise it is the one that this action is pinned to.
      run: |
        if [ -x node_modules/.bin/skillberth ]; then
          echo "$PWD/node_modules/.bin" >> "$GITHUB_PATH"
        elif ! command -v skillberth > /dev/null; then
          cd "$GITHUB_ACTION_PATH"
          npm ci --ignore-scripts
          npm run build:cli
          mkdir -p "$RUNNER_TEMP/skillberth"
          ln -sf "$PWD/bin/skillberth.js" "$RUNNER_TEMP/skillberth/skillberth"
          echo "$RUNNER_TEMP/skillberth" >> "$GITHUB_PATH"
        fi

    - name: Run Skillberth
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ inputs.command }}
        ARGUMENTS: ${{ inputs.arguments }}
        BRANCH: ${{ inputs.branch }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        read -ra flags <<< "$ARGUMENTS"
        case "$COMMAND" in
          restore)
            skillberth install --frozen "${flags[@]}" ;;
          audit)
            skillberth install --frozen
            skillberth audit --format github "${flags[@]}" ;;
          update)
            # Status 3: some updates wait for a review. The summary shows them.
            skillberth update -y --branch "$BRANCH" --pull-request --format markdown "${flags[@]}" \
              >> "$GITHUB_STEP_SUMMARY" || [ $? = 3 ] ;;
          *)
            echo "::error::command must be restore, audit or update."
            exit 2 ;;
        esac
