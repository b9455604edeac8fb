# Include this from .gitlab-ci.yml. For updates, add a pipeline schedule and a masked variable
# GITLAB_TOKEN: a project access token with the scopes api and write_repository.
variables:
  SKILLBERTH_PACKAGE: skillberth
  SKILLBERTH_BRANCH: skillberth/update

# Extend this in any job that needs the skills in place.
.skills-restore:
  image: node:22
  before_script:
    - npm install --global --install-links "$SKILLBERTH_PACKAGE"
    - skillberth install --frozen

skills-audit:
  extends: .skills-restore
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - skillberth audit --strict

skills-update:
  image: node:22
  resource_group: skills-update
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  before_script:
    - npm install --global --install-links "$SKILLBERTH_PACKAGE"
  script:
    - skillberth update -y --branch "$SKILLBERTH_BRANCH" --pull-request
  # Some updates wait for a review. The log shows them.
  allow_failure:
    exit_codes: 3
