# Plans each root in envs/ every morning, and keeps one issue open for as long as a plan has real changes or fails.
name: Drift

on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two runs at once could each open an issue.
concurrency: drift

jobs:
  roots:
    runs-on: ubuntu-latest
    outputs:
      names: ${{ steps.all.outputs.names }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: List the roots
        id: all
        run: |
          names=$(for root in envs/*/; do basename "$root"; done | jq -Rnc '[inputs]')
          echo "names=$names" >> "$GITHUB_OUTPUT"

  plan:
    needs: roots
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        root: ${{ fromJSON(needs.roots.outputs.names) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - name: Plan
        working-directory: envs/${{ matrix.root }}
        run: |
          terraform init -input=false
          terraform plan -input=false -lock=false -out=tfplan
          terraform show -json tfplan > plan.json
      - name: Make the redacted report
        id: report
        if: ${{ !cancelled() }}
        uses: OWNER/plansift@v1
        with:
          plan-file: envs/${{ matrix.root }}/plan.json
          plan-name: ${{ matrix.root }}
          fail-on: never
          comment: never
      # Never upload tfplan or plan.json: they hold every secret in clear text.
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.report.outputs.report-file }}
        with:
          name: plansift-${{ matrix.root }}
          path: ${{ steps.report.outputs.report-file }}
          overwrite: true

  issue:
    needs: [roots, plan]
    # A plan that failed belongs in the issue too.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      issues: write
    steps:
      - name: Check out the config file
        uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: plansift-*
          path: ${{ runner.temp }}/reports
      - uses: OWNER/plansift@v1
        if: ${{ !cancelled() }}
        with:
          plan-file: ${{ runner.temp }}/reports/**/report.json
          # A root without a report opens the issue, and keeps it open.
          expected-plans: ${{ needs.roots.outputs.names }}
          issue: true
          fail-on: never
