# Fails a change that makes a declared implementation wrong, slower or less accurate.
name: "molgauge"

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

env:
  COMPARE_OPTIONS: ""  # such as --threshold 10

jobs:
  molgauge:
    # Other branches are checked through their pull requests.
    if: github.event_name != 'push' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: recursive

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install the project
        id: install
        run: python -m pip install -e ".[test]"

      - name: Test
        run: python -m pytest

      - name: Compare
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        env:
          BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}
        run: |
          fetched() { git cat-file -e "$1^{commit}" 2> /dev/null || git fetch --quiet --no-tags --depth=1 origin "$1"; }
          say() { echo "$1" | tee -a "$GITHUB_STEP_SUMMARY"; }

          # A first push has no commit before it, and a force push may have lost that commit. Then the parent serves,
          # which for a pull request is the branch that it goes into. A shallow clone hides it from git rev-parse.
          base=$BEFORE
          if [ -z "${base//0/}" ] || ! fetched "$base"; then
            base=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | sed -n 1p)
          fi
          if [ -z "$base" ]; then
            say "This is the first commit, so there is nothing to compare it with."
            exit 0
          fi

          status=0
          read -ra options <<< "$COMPARE_OPTIONS"
          fetched "$base" && molgauge compare "$base" HEAD --markdown "$RUNNER_TEMP/compare.md" "${options[@]}" || status=$?
          if [ -f "$RUNNER_TEMP/compare.md" ]; then
            cat "$RUNNER_TEMP/compare.md" >> "$GITHUB_STEP_SUMMARY"
          else
            say "No comparison with $base could be made (exit status $status). The log says why."
          fi
          exit "$status"

      - name: Keep the failures, for molgauge replay
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: molgauge-failures
          path: ".molgauge/failures"
          include-hidden-files: true
          if-no-files-found: ignore
