# Apply only what was reviewed: after the merge, each change must be the same as in the pull request's report.
name: Plan and apply what was reviewed

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

jobs:
  plansift:
    if: github.event_name == 'pull_request'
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
      - id: sift
        uses: OWNER/plansift@v1
        if: ${{ !cancelled() }}
        with:
          plan-file: infra/tfplan
      - uses: actions/upload-artifact@v6
        with:
          name: plansift-reviewed
          path: ${{ steps.sift.outputs.report-file }}
          overwrite: true

  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    environment: production
    permissions:
      actions: read
      contents: read
      pull-requests: read
    steps:
      # A concurrency group would cancel the second of three quick merges, so each run waits for the earlier ones.
      - name: Wait for earlier merges
        timeout-minutes: 120
        env:
          TOKEN: ${{ github.token }}
        run: |
          while true; do
            runs=$(curl --fail --silent --show-error --retry 3 --header "Authorization: Bearer $TOKEN" \
              --header "X-GitHub-Api-Version: 2022-11-28" \
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/runs?event=push&branch=$GITHUB_REF_NAME&per_page=100")
            ahead=$(jq '.workflow_runs | map(select(.name == env.GITHUB_WORKFLOW and .status != "completed"
              and .run_number < (env.GITHUB_RUN_NUMBER | tonumber))) | length' <<<"$runs")
            if [ "$ahead" = 0 ]; then break; fi
            sleep 60
          done
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: review
        name: Find the run that was reviewed
        env:
          TOKEN: ${{ github.token }}
        run: |
          ask() { curl --fail --silent --show-error --header "Authorization: Bearer $TOKEN" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$1"; }
          head=$(ask "commits/$GITHUB_SHA/pulls" | jq --exit-status --raw-output 'map(select(.merged_at))[0].head.sha')
          run=$(ask "actions/runs?event=pull_request&status=success&head_sha=$head" |
            jq --exit-status --arg name "$GITHUB_WORKFLOW" '.workflow_runs | map(select(.name == $name))[0].id')
          echo "run=$run" >>"$GITHUB_OUTPUT"
      - uses: actions/download-artifact@v7
        with:
          name: plansift-reviewed
          path: ${{ runner.temp }}/reviewed
          run-id: ${{ steps.review.outputs.run }}
          github-token: ${{ github.token }}
      - uses: hashicorp/setup-terraform@v4
      - name: Plan
        working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
      - uses: OWNER/plansift@v1
        with:
          plan-file: infra/tfplan
          baseline: ${{ runner.temp }}/reviewed/report.json
          fail-on: new
      - name: Apply the plan that passed
        working-directory: infra
        run: terraform apply -input=false tfplan
