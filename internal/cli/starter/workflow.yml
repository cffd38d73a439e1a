# Runs the free labs, replays the recorded ones, and fails on a new signal.
# It needs no key, and spends nothing.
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
  GOPRIVATE: ${{ vars.GOPRIVATE || format('github.com/{0}', github.repository_owner) }}
defaults:
  run:
    working-directory: MODULE/.
jobs:
  labs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2 # a pull request is a merge commit, whose first parent is its base
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: MODULE/go.mod
          cache-dependency-path: MODULE/go.sum

      # For modules in private repositories, add a token that can read them as the
      # secret GO_MODULES_TOKEN. Only this step sees it.
      - name: Get humanish
        env:
          TOKEN: ${{ secrets.GO_MODULES_TOKEN }}
        run: |
          if [ -n "$TOKEN" ]; then
            export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=http.https://github.com/.extraHeader
            GIT_CONFIG_VALUE_0="Authorization: Basic $(printf 'x-access-token:%s' "$TOKEN" | base64 -w0)"
            export GIT_CONFIG_VALUE_0
          fi
          if ! { go mod download && go tool humanish --help >/dev/null; }; then
            echo "::error::go.mod must name humanish as a tool, and replace it with a git URL or a directory inside this repository. A clone on your own machine is not here. For a private repository, set the secret GO_MODULES_TOKEN and, if another account owns it, the variable GOPRIVATE."
            exit 1
          fi
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            git worktree add --quiet --detach "$RUNNER_TEMP/base" HEAD^1
            go -C "$RUNNER_TEMP/base/$(git rev-parse --show-prefix)" mod download || echo "::notice::The base's modules are not there."
          fi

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
        run: |
          base="$RUNNER_TEMP/base/$(git rev-parse --show-prefix)"
          # What the base prints is not about this pull request, and must not annotate it.
          GITHUB_ACTIONS='' go -C "$base" test ./... >"$RUNNER_TEMP/base.log" 2>&1 || echo "::notice::The base fails its own tests."
          if compgen -G "$base/.humanish/runs/*/run.json" >/dev/null; then
            go tool humanish compare "$base" --fail-on-new-signals --max-effort-growth 25%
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
        run: go tool humanish gate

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
  #         go-version-file: MODULE/go.mod
  #     - run: go tool ginkgo -r -label-filter=live
  #       env:
  #         OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
  #     - if: ${{ !cancelled() }}
  #       run: go tool humanish gate
