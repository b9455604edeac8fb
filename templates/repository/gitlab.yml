stages: [check, publish]

default:
  image: node:22
  before_script:
    - npm install --ignore-scripts

check:
  stage: check
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # Validate and vet.
    - npm run check

rehearse:
  stage: check
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # Finds a missing bump or dependency, and vets the shared tools.
    - npm run release -- --dry-run

publish:
  stage: publish
  resource_group: publish
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # Publish each skill that changed.
    - npm run release
