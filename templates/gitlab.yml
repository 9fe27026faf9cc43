# Plans one root in a merge request, keeps one note, and fails on a loss that the merge request did not ask for.
spec:
  inputs:
    package:
      description: Where npm gets plansift, such as github:OWNER/plansift#v1.
    root:
      description: The root module's folder.
      default: .
    name:
      description: The job's name. Each name keeps a note of its own.
      default: plansift
    stage:
      default: test
    image:
      description: It needs git and the command. It also needs npm, unless it is based on Alpine.
      default: hashicorp/terraform:1.15
    command:
      description: terraform or tofu.
      default: terraform
    flags:
      description: More flags for plansift.
      default: ""
---
"$[[ inputs.name ]]":
  stage: $[[ inputs.stage ]]
  image:
    name: $[[ inputs.image ]]
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    PLANSIFT_PACKAGE: $[[ inputs.package ]]
    PLANSIFT_ROOT: $[[ inputs.root ]]
    PLANSIFT_COMMAND: $[[ inputs.command ]]
  script:
    - command -v npm >/dev/null || apk add --no-cache nodejs npm
    - tools=$(mktemp -d)
    - npm install --prefix "$tools" --ignore-scripts --no-audit --no-fund "$PLANSIFT_PACKAGE"
    # plansift runs after a failed plan too, so that an earlier all-clear does not stay. Terraform gets no GITLAB_TOKEN.
    - |
      rm -f "$PLANSIFT_ROOT/tfplan"
      planned=0
      (
        unset GITLAB_TOKEN
        cd "$PLANSIFT_ROOT" && "$PLANSIFT_COMMAND" init -input=false && "$PLANSIFT_COMMAND" plan -input=false -out=tfplan
      ) || planned=$?
    - set -- "$tools/node_modules/.bin/plansift" "$PLANSIFT_ROOT/tfplan" --terraform-command "$PLANSIFT_COMMAND"
    - '"$@" --format gitlab >plansift-widget.json 2>/dev/null || true'
    - '"$@" --comment --comment-key "$CI_JOB_NAME" --suggestions $[[ inputs.flags ]]'
    - test "$planned" = 0
  artifacts:
    when: always
    reports:
      terraform: plansift-widget.json
