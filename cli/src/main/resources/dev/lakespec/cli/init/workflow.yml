# Checks and tests the specs, verifies generated/, and posts the plan of a pull request. It needs no lake.
name: Lakespec

env:
  # Where lakespec-<version>.tar.gz can be fetched. If this is empty, the repository variable of the same name
  # is used, but the pull request of a fork gets no repository variables.
  LAKESPEC_URL: ""

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the plan reads the spec of the base branch

      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17

      - name: Install Lakespec
        env:
          FROM_REPOSITORY: ${{ vars.LAKESPEC_URL }}
        run: |
          LAKESPEC_URL=${LAKESPEC_URL:-$FROM_REPOSITORY}
          if [ -z "$LAKESPEC_URL" ]; then
            echo "::error::Set LAKESPEC_URL, at the top of this workflow, to the URL of lakespec-<version>.tar.gz"
            exit 1
          fi
          mkdir "$RUNNER_TEMP/lakespec"
          curl --fail --silent --show-error --location --output "$RUNNER_TEMP/lakespec.tar.gz" "$LAKESPEC_URL"
          tar -xzf "$RUNNER_TEMP/lakespec.tar.gz" --strip-components=1 -C "$RUNNER_TEMP/lakespec"
          echo "$RUNNER_TEMP/lakespec/bin" >> "$GITHUB_PATH"

      - name: Check the specs
        run: lakespec check --format github

      - name: Run the tests
        run: lakespec test

      - name: Verify generated/
        run: lakespec compile --check

      - name: Plan
        if: github.event_name == 'pull_request'
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          # Add `-e prod` once the spec has that environment.
          lakespec plan --from "$BASE" --format markdown --out "$RUNNER_TEMP/plan.md"
          cat "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"

      # A fork's pull request may not comment; its plan is in the job's summary.
      - name: Post the plan
        if: github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          COMMENTS: repos/${{ github.repository }}/issues/${{ github.event.pull_request.number }}/comments
        run: |
          # The first line of a plan marks its comment, which each push updates.
          MARK=$(head -n 1 "$RUNNER_TEMP/plan.md")
          export MARK
          earlier=$(gh api --paginate "$COMMENTS" \
            --jq '.[] | select(.user.type == "Bot" and (.body | startswith(env.MARK))) | .url' | tail -n 1)
          if [ -n "$earlier" ]; then
            gh api --silent --method PATCH "$earlier" --field "body=@$RUNNER_TEMP/plan.md"
          else
            gh api --silent "$COMMENTS" --field "body=@$RUNNER_TEMP/plan.md"
          fi
