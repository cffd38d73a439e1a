.DEFAULT_GOAL := help
.PHONY: help demo test lint cross browser

help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 20

demo: browser ## Run the shop's labs, with no key, and say where the evidence is
	go tool ginkgo ./examples/shop

.PHONY: record-demo
record-demo: browser ## Record the shop's checkout again, by a rule instead of a model
	go test ./examples/shop -run TestRecordWithoutAModel -update

.PHONY: quick
quick: ## Run the tests that need no browser and no nested build, without the race detector
	go test -short -p 4 ./...

# Most tests wait for a browser or a process, so more packages run at once than
# there are processors, and the slowest start first. make lint runs go vet.
GOTEST := HUMANISH_TEST_BROWSER_LABELS='!full' GORACE=atexit_sleep_ms=0 go test -vet=off -timeout 30m
SLOWEST := ./internal/surface/browser ./internal/actor/replay ./internal/testkit/... ./internal/cli ./humanishtest ./internal/surface/... ./internal/world/...
# The race detector costs little in SHARING, whose goroutines share the most. It
# shows nothing new in JOURNEYS, which are pure or drive what other packages test under it.
SHARING := ./internal/base/... ./internal/budget ./internal/engine/loop ./internal/evidence/bundle ./internal/surface/confine ./internal/world/inbox
JOURNEYS := ./internal/actor/replay ./internal/testkit/... ./examples/... ./internal/report/observer ./internal/evidence/verify ./internal/evidence/rules
except = $$(go list $(SLOWEST) ./... | grep -vxF "$$(go list $(1))")

test: browser ## Run the everyday tests; they need no account
	$(GOTEST) -race -p 4 $(SHARING)
	HUMANISH_TEST_BRIEF=1 $(GOTEST) -p 5 -skip '^TestGitea$$' $(call except,$(SHARING))

.PHONY: test-all test-race test-journeys
test-all: browser ## Run every test, the long ones too, and most under the race detector
	$(MAKE) -j2 test-race test-journeys

test-race: ## The half of test-all that has the race detector
	$(GOTEST) -race -p 3 $(call except,$(JOURNEYS))

test-journeys: ## The other half
	$(GOTEST) -p 2 $(JOURNEYS)

.PHONY: test-chromium
test-chromium: ## Run the browser's specs again in the full Chromium, and not its headless shell
	go test -timeout 20m ./internal/surface/browser -run TestBrowser -ginkgo.label-filter=full

# golangci-lint caches findings with their paths. Shared with another checkout,
# the cache has it look for nolint comments in that checkout's files.
lint: ## Run go vet and golangci-lint, on tests too
	go vet ./...
	go test ./internal/surface/browser/agent -rebuild
	GOLANGCI_LINT_CACHE=$(abspath .tools/lint-cache) golangci-lint run --build-tags tutorial,workflow,mailclients,stress,docker,e2bclient,agents,realmodel,ourpages,widgets,signals,causes,realapps,axe ./...

cross: ## Build for macOS and Windows
	CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build ./...
	CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build ./...

browser: ## Install a browser if there is none
	@sh .ci/browser

TYPESCRIPT := 5.9.3
TSC := .tools/typescript-$(TYPESCRIPT)/node_modules/.bin/tsc

.PHONY: typecheck
typecheck: $(TSC) ## Check the JavaScript against its JSDoc types (needs npm)
	$(TSC) -p internal/report/observer/web
	$(TSC) -p internal/surface/browser/agent
	$(TSC) --allowJs --checkJs --strict --noEmit --target es2022 internal/world/inbox/watch.js

$(TSC):
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix .tools/typescript-$(TYPESCRIPT) typescript@$(TYPESCRIPT)

MODEL := .tools/smollm2-1.7b-instruct-q8_0.gguf

.PHONY: test-model
test-model: browser $(MODEL) ## Have a real, local model shop through each API (downloads 3.4 GB; needs llama.cpp and python3)
	HUMANISH_TEST_STRICT=1 HUMANISH_TEST_GGUF=$(abspath $(MODEL)) go test -tags realmodel -v -count=1 -timeout 4h ./internal/testkit/realmodel

$(MODEL):
	sh internal/testkit/realmodel/testdata/fetch.sh $@

CODEX := 0.177.3
CLAUDE := 2.1.358
AGENTS := .tools/agents-$(CODEX)-$(CLAUDE)

.PHONY: test-agents
test-agents: $(AGENTS)/node_modules/.bin/codex ## Run the real codex and claude against a mock (needs npm and bwrap)
	HUMANISH_TEST_STRICT=1 HUMANISH_TEST_AGENTS=$(abspath $(AGENTS)) go test -tags agents -count=1 ./internal/actor/agent

$(AGENTS)/node_modules/.bin/codex:
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix $(AGENTS) @openai/codex@$(CODEX) @anthropic-ai/claude-code@$(CLAUDE)

WIDGETS := .tools/widgets
WIDGET_SOURCES := internal/testkit/widgets/testdata
WIDGET ?= .

.PHONY: test-widgets
test-widgets: browser $(WIDGETS)/dist ## Work real component libraries by pointer, keyboard, finger and replay; WIDGET=mui/select picks some (needs npm)
	HUMANISH_TEST_STRICT=1 HUMANISH_TEST_WIDGETS=$(abspath $(WIDGETS)/dist) go test -tags widgets -count=1 -p 1 -parallel 4 -timeout 20m \
		-run 'Widget/$(WIDGET)' ./internal/testkit/widgets ./internal/surface/browser

$(WIDGETS)/node_modules: $(WIDGET_SOURCES)/package-lock.json
	mkdir -p $(WIDGETS) && cp $(WIDGET_SOURCES)/package*.json $(WIDGETS)
	cd $(WIDGETS) && npm ci --silent --no-audit --no-fund --ignore-scripts

$(WIDGETS)/dist: $(WIDGETS)/node_modules $(WIDGET_SOURCES)/build.mjs $(wildcard $(WIDGET_SOURCES)/pages/*)
	rm -rf $(WIDGETS)/pages && cp -R $(WIDGET_SOURCES)/pages $(WIDGET_SOURCES)/build.mjs $(WIDGETS)
	cd $(WIDGETS) && node build.mjs && touch dist

PLAYWRIGHT := 1.64.1
PLAYWRIGHT_MODULES := .tools/playwright-$(PLAYWRIGHT)/node_modules
BENCH ?= .

.PHONY: bench stress
bench: browser $(PLAYWRIGHT_MODULES) ## Run the benchmarks, or those that BENCH matches, on an idle machine (needs npm)
	HUMANISH_BENCH_PLAYWRIGHT=$(abspath $(PLAYWRIGHT_MODULES)) go test -p 1 -timeout 30m -run '^$$' -bench '$(BENCH)' ./...

$(PLAYWRIGHT_MODULES):
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix $(dir $@) @playwright/test@$(PLAYWRIGHT)

stress: browser ## Run many labs at once, fill the disk, kill runs, and look for leaks (Linux)
	go test -tags stress -count=1 -timeout 20m -run Stress ./humanishtest

.PHONY: test-docker test-e2b-client
test-docker: ## Test the Docker sandbox on a daemon of its own (needs root, docker.io and busybox-static)
	HUMANISH_TEST_STRICT=1 go test -count=1 -tags docker -run Docker ./internal/world/sandbox ./internal/world/subject/provision

test-e2b-client: ## Check the E2B double against the vendor's npm client (needs npm)
	HUMANISH_TEST_STRICT=1 go test -count=1 -tags e2bclient -run OfficialClient ./internal/world/sandbox

MAIL_CLIENTS := resend@6.45.0 @sendgrid/mail@8.1.6 postmark@5.1.0 twilio@6.3.1 mailgun.js@14.0.1 form-data@4 nodemailer@11.2.1

.PHONY: test-mail-clients
test-mail-clients: ## Send to the mail catch through the vendors' own clients (needs npm)
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix .tools/mail-clients $(MAIL_CLIENTS)
	HUMANISH_TEST_STRICT=1 HUMANISH_TEST_MAIL_CLIENTS=$(abspath .tools/mail-clients/node_modules) go test -count=1 -tags mailclients -run Vendors ./internal/world/inbox

.PHONY: test-vendor-sdks
test-vendor-sdks: ## Pass our Messages and Chat Completions requests, and the mocks' replies, through the vendors' SDKs
	go -C internal/testkit/vendorsdk test -mod=mod -count=1 -tags vendorsdk .

.PHONY: test-workflow
test-workflow: browser ## Follow the README in a new module, and run the steps of the workflow that init writes (needs actionlint)
	HUMANISH_TEST_STRICT=1 go test -count=1 -tags workflow -run TestTheWorkflows ./internal/cli

.PHONY: test-tutorial
test-tutorial: browser ## Follow the tutorial word for word in a new module, with a mock for the model
	HUMANISH_TEST_STRICT=1 go test -count=1 -timeout 20m -tags tutorial -run TestTheTutorialWorks ./internal/testkit/repotest

FIREFOX ?= firefox-esr

.PHONY: test-pages
test-pages: browser ## Test the Observer and the library in Firefox, and explore them for signals (needs FIREFOX)
	HUMANISH_TEST_STRICT=1 HUMANISH_TEST_FIREFOX=$(FIREFOX) go test -count=1 -timeout 30m -tags ourpages -run 'InABrowser|OurPages' ./internal/report/observer ./internal/report/serve

RUNS := 20

.PHONY: soak
soak: ## Run the browser suite RUNS times under ginkgo -p, and look for leftovers (Linux; needs both Chromium builds)
	sh .ci/soak $(RUNS)

CORPUS := .tools/corpus
CORPUS_TEST = HUMANISH_TEST_APP='$(APP)' HUMANISH_TEST_FRESH='$(FRESH)' HUMANISH_TEST_KEEP='$(abspath $(HUMANISH_TEST_KEEP))' \
	go test -tags signals -v -count=1 -timeout 2h ./internal/testkit/defects

.PHONY: test-signals test-corpus
test-signals: browser $(CORPUS)/installed ## Measure recall and false signals on the corpus; APP=tuning/links picks some, FRESH=1 the fresh dozen (needs npm)
	$(CORPUS_TEST) -run Recall

test-corpus: browser $(CORPUS)/installed ## Check by script that each defect of the corpus shows, and not in its twin (needs npm)
	$(CORPUS_TEST) -run EachDefectShows

$(CORPUS)/installed: internal/testkit/defects/testdata/package.json
	mkdir -p $(CORPUS) && cp $< $(CORPUS)
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix $(CORPUS) && touch $@

CAUSES := .tools/causes
CAUSES_FRONT_END := esbuild@0.28.2 bootstrap@5.1.3 react@18.1.0 react-dom@18.1.0 react-bootstrap@2.3.1 react-d3-tree@3.5.0 \
	react-fetch-hook@1.9.5 react-router-bootstrap@0.26.1 react-router-dom@6.3.0

.PHONY: test-causes
test-causes: browser $(CAUSES)/node_modules ## Measure how often a signal names the faulty line, in three Go apps of others (needs npm)
	go test -tags causes -v -count=1 -timeout 1h ./internal/testkit/causes

$(CAUSES)/node_modules:
	npm install --silent --no-audit --no-fund --ignore-scripts --legacy-peer-deps --prefix $(CAUSES) $(CAUSES_FRONT_END)

REAL_TEST = PATH="$(abspath .tools/bin):$$PATH" go test -tags realapps -v -count=1 -timeout 3h ./internal/testkit/realapps

.PHONY: test-real-apps test-held-out-app test-real-bugs
test-real-apps: browser ## Explore Gitea, Django's admin, PocketBase, DokuWiki and more; APP=gitea picks one (needs gitea, dokuwiki, php-cli, npm and python3)
	$(REAL_TEST) -run 'TestRealApps/($(APP))'

test-held-out-app: browser ## Explore the real app on which the explorer's walk is not tuned (needs python3)
	$(REAL_TEST) -run TestHeldOutApp

test-real-bugs: browser ## Prove since-fixed bugs of real apps by script, then explore for them; BUG=sqladmin picks some (needs python3)
	$(REAL_TEST) -run '(TestEachBugShows|TestRealBugs)/($(BUG))'

.PHONY: test-baseline test-axe
test-baseline: browser ## Accept two real apps' signals, and explore them unchanged, harmlessly changed and broken; APP=todomvc picks one (needs npm and python3)
	$(REAL_TEST) -run 'TestABaselineOnRealApps/($(APP))'

test-axe: browser ## Run the recipe that checks every view with axe-core (needs npm)
	npm install --silent --no-audit --no-fund --ignore-scripts --no-package-lock --prefix examples/axe
	go test -tags axe -count=1 ./examples/axe
