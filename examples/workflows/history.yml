# After each apply, record what it did not settle. Pull requests and the schedule then know that difference as noise.
name: Plan, apply and remember

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 5 * * *"

permissions:
  actions: read
  contents: read
  issues: write
  pull-requests: write

jobs:
  plansift:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # A pull request can upload an artifact or write a cache of any name, so only a push to main is trusted.
      - id: last
        name: Find the last apply
        continue-on-error: true
        shell: bash # for pipefail: jq 1.6 succeeds when a failed request gives it nothing
        env:
          TOKEN: ${{ github.token }}
        run: |
          ask() {
            curl --fail --silent --show-error --retry 3 --header "Authorization: Bearer $TOKEN" \
              --header "X-GitHub-Api-Version: 2022-11-28" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1"
          }
          run=$(ask "actions/runs?event=push&branch=main&status=completed&per_page=100" |
            jq --exit-status '.workflow_runs | map(select(.name == env.GITHUB_WORKFLOW
              and .head_repository.full_name == env.GITHUB_REPOSITORY))[0]')
          # A tag can be called main too, so the run's commit must be on the branch.
          tip=$(ask branches/main | jq --exit-status --raw-output .commit.sha)
          ask "compare/$(jq --raw-output .head_sha <<<"$run")...$tip" | jq --exit-status '.behind_by == 0'
          echo "run=$(jq .id <<<"$run")" >>"$GITHUB_OUTPUT"
      # Without a history, the report only has a note.
      - uses: actions/download-artifact@v7
        if: steps.last.outputs.run != ''
        continue-on-error: true
        with:
          pattern: plansift-history-*
          path: ${{ runner.temp }}/history
          run-id: ${{ steps.last.outputs.run }}
          github-token: ${{ github.token }}
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - name: Plan
        working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
      - uses: OWNER/plansift@v1
        if: ${{ !cancelled() }}
        with:
          plan-file: infra/tfplan
          history: ${{ runner.temp }}/history/**/history.json
          issue: ${{ github.event_name == 'schedule' }}

  # To apply quick merges in order, add the step that waits from apply.yml.
  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: production
    permissions:
      contents: read
      pull-requests: read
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
      - uses: OWNER/plansift@v1
        with:
          plan-file: infra/tfplan
      - name: Apply the plan that passed, and plan again at once
        working-directory: infra
        run: |
          terraform apply -input=false tfplan
          terraform plan -input=false -out=after.tfplan
      - id: record
        uses: OWNER/plansift@v1
        with:
          applied-plan: infra/tfplan
          plan-file: infra/after.tfplan
      # With several roots, record each one, and upload it under a name of its own.
      - uses: actions/upload-artifact@v6
        with:
          name: plansift-history-infra
          path: ${{ steps.record.outputs.history-file }}
          overwrite: true
