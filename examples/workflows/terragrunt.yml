# Every Terragrunt unit under live/, in one comment.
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
      - uses: gruntwork-io/terragrunt-action@v3
        with:
          tg_version: 1.0.6
          tofu_version: 1.11.6
      # A unit that fails leaves no plan. With this list, the comment says so.
      - name: List the plans to expect
        id: units
        shell: bash
        working-directory: live
        run: |
          terragrunt stack generate # A stack has no plan, but each of its units does.
          plans=$(terragrunt find --queue-construct-as plan --json |
            jq -c 'map(select(.type == "unit") | "plans/live/\(.path)/tfplan.json")')
          echo "plans=$plans" >> "$GITHUB_OUTPUT"
      # The plans go outside the units, whose files Terragrunt copies into its cache.
      - name: Plan
        working-directory: live
        run: terragrunt run --all --non-interactive --json-out-dir "$GITHUB_WORKSPACE/plans/live" -- plan
      - uses: OWNER/plansift@v1
        if: ${{ !cancelled() }}
        with:
          plan-file: plans/**/tfplan.json
          expected-plans: ${{ steps.units.outputs.plans }}
