# Runs the free labs and replays the recorded ones. It needs no key, and spends nothing.
name: humanish
on:
  push:
  pull_request:
  # schedule:
  #   - cron: "0 5 * * 1"
permissions:
  contents: read
env:
  HUMANISH_BROWSER: google-chrome # the runner's chromium cannot start its sandbox
jobs:
  labs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod

      - name: Get humanish
        run: |
          go tool humanish --help >/dev/null || {
            echo "::error::go.mod must name humanish as a tool, and replace it with a git URL or a directory inside this repository. A clone on your own machine is not here. See 'In your own module' in its README."
            exit 1
          }

      - name: Set up bubblewrap, if a lab needs a sandbox
        run: |
          if git grep -qE 'labs\.(Tree|Clone|Terminal|Product|Bubblewrap|XDesktop)\b|source: *.?(local-tree|clone|desktop-cli|terminal-product)' -- '*.go' '*.yaml' '*.yml' ':!.github'; then
            sudo apt-get update -qq
            sudo apt-get install -y -qq bubblewrap
            sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          fi

      - name: Run the labs
        run: go test ./...

      - name: Compare with the pull request's base
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        run: |
          git fetch --quiet --depth 1 origin "$BASE"
          git worktree add --quiet --detach "$RUNNER_TEMP/base" "$BASE"
          go -C "$RUNNER_TEMP/base" test ./... || echo "::notice::The base fails its own tests."
          if [ -d "$RUNNER_TEMP/base/.humanish/runs" ]; then
            go tool humanish compare "$RUNNER_TEMP/base" --max-effort-growth 25%
          else
            echo "::notice::The base has no labs to compare with."
          fi

      # Anyone can download the artifacts of a public repository, so there the frames are blurred.
      - name: Export the Observer pages
        if: ${{ !cancelled() }}
        env:
          FRAMES: ${{ github.event.repository.private && '--local-only' || '--redact-screenshots' }}
        run: |
          mkdir -p "$RUNNER_TEMP/observer"
          for file in .humanish/runs/*/run.json; do
            [ -f "$file" ] || continue
            run=$(basename "$(dirname "$file")")
            go tool humanish export --run "$run" --format html "$FRAMES" --out "$RUNNER_TEMP/observer/$run.html" ||
              echo "::warning::$run was not exported."
          done
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: observer
          path: ${{ runner.temp }}/observer

      - name: Gate
        if: ${{ !cancelled() }}
        run: go tool humanish gate --min-grade local_only --require-goal

  # To have models try the app once a week, for money: uncomment this job and the
  # schedule above, and add the key to the repository's secrets.
  # paid:
  #   if: ${{ github.event_name == 'schedule' }}
  #   runs-on: ubuntu-latest
  #   env:
  #     HUMANISH_BUDGET_USD: "5"
  #   steps:
  #     - uses: actions/checkout@v6
  #     - uses: actions/setup-go@v6
  #       with:
  #         go-version-file: go.mod
  #     - run: go tool ginkgo -r -label-filter=live
  #       env:
  #         OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
  #     - if: ${{ !cancelled() }}
  #       run: go tool humanish gate --min-grade local_only --require-goal
