# Gate the pull request. After the merge, plan again, gate that plan, and apply that same file.
name: Plan and apply

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

env:
  # The name is part of each fingerprint. An approval on the pull request covers the apply only under the same name.
  PLAN_NAME: production

jobs:
  plansift:
    if: github.event_name == 'pull_request'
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
      - uses: OWNER/plansift@v1
        if: ${{ !cancelled() }}
        with:
          plan-file: infra/plan.json
          plan-name: ${{ env.PLAN_NAME }}
          fail-on: stateful # optional: ask for an approval of deliberate losses too

  apply:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    # Keep the credentials that can write in this environment, and limit it to main.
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
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_wrapper: false
      - name: Plan
        working-directory: infra
        run: |
          terraform init -input=false
          terraform plan -input=false -out=tfplan
          terraform show -json tfplan > plan.json
      # The state may have moved since the review. A loss that the merged pull request did not approve stops here.
      - uses: OWNER/plansift@v1
        with:
          plan-file: infra/plan.json
          plan-name: ${{ env.PLAN_NAME }}
          fail-on: stateful # optional: ask for an approval of deliberate losses too
      - name: Apply the plan that passed
        working-directory: infra
        run: terraform apply -input=false tfplan
