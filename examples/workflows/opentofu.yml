# One OpenTofu root in infra/.
name: Plan

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  plansift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: opentofu/setup-opentofu@v2
        with:
          tofu_wrapper: false
      - name: Plan
        working-directory: infra
        run: |
          tofu init -input=false
          tofu plan -input=false -out=tfplan
          tofu show -json tfplan > plan.json
      # It runs after a failed plan too, so that an earlier all-clear does not stay on the pull request.
      - uses: OWNER/plansift@v1
        if: ${{ !cancelled() }}
        with:
          plan-file: infra/plan.json
