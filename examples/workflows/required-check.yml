# Make "plansift" the required check. It passes only if a plan was made and read, in the merge queue too.
name: Plan

# No paths or branches filter: a workflow that does not start leaves its required check pending for ever.
on:
  pull_request:
  merge_group:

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

  plansift:
    needs: plan
    # GitHub counts a skipped job as passed, so this one runs however the plan ended. Add no other condition.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - name: Check out the config file
        uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: plansift
          path: ${{ runner.temp }}/reports
      - uses: OWNER/plansift@v1
        if: always()
        with:
          plan-file: ${{ runner.temp }}/reports/report.json
          expected-plans: infra
          fail-on: stateful # optional: ask for an approval of deliberate losses too
      - name: Fail unless the plan job succeeded
        if: needs.plan.result != 'success'
        run: exit 1
