# A root in each folder of envs/. Those that a pull request touches are planned side by side, and give one comment.
# Make "plansift" the required check. After an approval, re-run that job alone: it needs no new plan.
name: Plan

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  roots:
    runs-on: ubuntu-latest
    outputs:
      names: ${{ steps.touched.outputs.names }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      # Beside modules, name whatever else the roots share.
      - name: List the roots that are touched
        id: touched
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        run: |
          names=$(
            for root in envs/*/; do
              git diff --quiet "$BASE...HEAD" -- "$root" modules || basename "$root"
            done | jq -Rnc '[inputs]'
          )
          echo "names=$names" >> "$GITHUB_OUTPUT"

  plan:
    needs: roots
    if: needs.roots.outputs.names != '[]'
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
          terraform plan -input=false -out=tfplan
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

  plansift:
    needs: [roots, plan]
    # Without this, a failed plan would skip the job, and a skipped check passes.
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
          pattern: plansift-*
          path: ${{ runner.temp }}/reports
      - uses: OWNER/plansift@v1
        if: always()
        with:
          plan-file: ${{ runner.temp }}/reports/**/report.json
          # A root without a report fails the step. [] says that no root is touched, and passes.
          expected-plans: ${{ needs.roots.outputs.names }}
      - name: Fail if an earlier job did
        if: contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')
        run: exit 1
