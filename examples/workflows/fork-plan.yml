# The first half for pull requests from forks, which get no secrets and a read-only token. fork-comment.yml is the second.
# Never move this to pull_request_target: planning runs the fork's code.
name: Plan

on: pull_request

permissions:
  contents: read

jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - name: Plan
        working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      - name: Make the redacted report
        id: report
        if: ${{ !cancelled() }}
        uses: OWNER/plansift@v1
        with:
          plan-file: infra/plan.json
          plan-name: infra
          fail-on: never
          comment: never
      # Never upload tfplan or plan.json: they hold every secret in clear text.
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.report.outputs.report-file }}
        with:
          name: plansift
          path: ${{ steps.report.outputs.report-file }}
          overwrite: true
