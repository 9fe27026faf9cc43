name: Plan
on: pull_request
permissions:
  contents: read
  pull-requests: write
jobs:
  plan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Gate
        id: gate
        uses: OWNER/plansift@v1
        with:
          plan-file: infra/plan.json
      - name: Show the outputs
        if: always()
        env:
          OUTCOME: ${{ steps.gate.outcome }}
          BLOCKED: ${{ steps.gate.outputs.blocked }}
          RISKY: ${{ steps.gate.outputs.risky-count }}
          URL: ${{ steps.gate.outputs.comment-url }}
        run: echo "outcome=$OUTCOME blocked=$BLOCKED risky=$RISKY url=$URL"
