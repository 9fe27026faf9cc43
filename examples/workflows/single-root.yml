# One root in infra/: plan it, comment, and fail on a loss that the pull request did not ask for.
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
      - uses: hashicorp/setup-terraform@v4
      - name: Plan
        working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
      # It runs after a failed plan too, so that an earlier all-clear does not stay on the pull request.
      - uses: OWNER/plansift@v1
        if: ${{ !cancelled() }}
        with:
          plan-file: infra/tfplan
          suggestions: true
