package agent

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/base/redact"
	"github.com/humanishtest/humanish/internal/budget"
	"github.com/humanishtest/humanish/internal/evidence/bundle/ledgers"
	"github.com/humanishtest/humanish/internal/surface"
	"github.com/humanishtest/humanish/internal/world/sandbox"
	"github.com/humanishtest/humanish/labs"
)

// reservedOutput limits each reply under a reserving cap.
const reservedOutput = 16384

// TrialOptions describes an agent's session with a product.
type TrialOptions struct {
	Actor   labs.CodexExec
	Product labs.Product
	// Program is codex as the box sees it. The default is found on the box's PATH.
	Program string
	// Price is that of the model to use.
	Price budget.Price
	Caps  labs.Caps
	// Env holds NAME=value pairs for the agent and its commands.
	Env []string
	// Redactor learns the credential that the agent is given.
	Redactor *redact.Redactor
	Report   surface.Reporter
}

// Trial is codex at work in a box. It is both the provider and the surface of
// its session: a turn is a reply of the agent's model, which passes a gateway
// outside the box, and the turn's action hands that reply to the agent. So the
// agent never acts on a reply that crossed a cap.
type Trial struct {
	box        sandbox.Box
	opts       TrialOptions
	service    *service
	gateway    gateway
	egress     egress
	transcript *transcript
	env        []string
	runtime    ledgers.Runtime

	// busy is held during each call, and guards the rest.
	busy      chan struct{}
	process   sandbox.Process
	status    *int
	lifecycle []ledgers.Moment
	costs     costs
	// next is the request that is to be sent. held is the one that has been, and
	// answer its reply, which the agent has not seen.
	next, held *exchange
	answer     *reply
	// calls are the ids of the tool calls under way, and output is what the last
	// ones returned.
	calls  []string
	output string
	closed bool
}

// OpenTrial prepares codex in a box that has no network, and starts nothing that
// spends. The caller must call Close.
func OpenTrial(ctx context.Context, box sandbox.Box, opts TrialOptions) (_ *Trial, err error) {
	opts.Program = cmp.Or(opts.Program, "codex")
	t := &Trial{
		box: box, opts: opts, service: newService(), busy: make(chan struct{}, 1),
		transcript: &transcript{redact: opts.Redactor.Text, running: map[string]int{}},
		costs:      costs{reported: map[string]ledgers.Line{}},
	}
	t.note("sandbox.ready")
	if t.runtime.Version, err = t.version(ctx); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, t.disconnect())
		}
	}()
	base, err := t.connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := sandbox.Run(ctx, box, sandbox.Cmd{
		Args:  sandbox.Shell(`mkdir -p "$HOME/.codex" && cat >"$HOME/.codex/config.toml"`),
		Stdin: strings.NewReader(fmt.Sprintf(trialConfig, base)),
	}); err != nil {
		return nil, fmt.Errorf("writing codex's settings into the sandbox's home: %w", err)
	}
	return t, nil
}

// trialConfig leaves confinement to the box, and resending to the gateway. It
// turns off what would act outside the box, or beside the one agent.
const trialConfig = `model_provider = "gateway"
approval_policy = "never"
sandbox_mode = "danger-full-access"
allow_login_shell = false
web_search = "disabled"
check_for_update_on_startup = false

[analytics]
enabled = false

[agents]
enabled = false

[features]
apps = false
plugins = false
image_generation = false
shell_snapshot = false

[shell_environment_policy]
exclude = ["` + envKey + `"]

[model_providers.gateway]
name = "gateway"
base_url = "http://%s/v1"
env_key = "` + envKey + `"
request_max_retries = 0
stream_max_retries = 0
stream_idle_timeout_ms = 3600000
`

// version asks the program for its version, without any key.
func (t *Trial) version(ctx context.Context) (string, error) {
	var out, log bytes.Buffer
	if err := sandbox.Run(ctx, t.box, sandbox.Cmd{Args: []string{t.opts.Program, "--version"}, Stdout: &out, Stderr: &log}); err != nil {
		return "", fmt.Errorf("codex does not run in the sandbox (%w%s); for bubblewrap, put it on this machine's PATH with "+
			"`npm install -g @openai/codex`; elsewhere, install it in the image or with the product's Install",
			err, strings.TrimRight(": "+t.opts.Redactor.Clip(log.String(), 300), ": \n"))
	}
	version := strings.TrimSpace(out.String())
	version = version[strings.LastIndexByte(version, ' ')+1:]
	if want := t.opts.Actor.Version; want != "" && want != version {
		return "", fmt.Errorf("the lab asks for codex %s, and the sandbox has %s; install @openai/codex@%[1]s", want, version)
	}
	return version, nil
}

// connect opens the box's two ways out, and returns the gateway's inner address.
func (t *Trial) connect(ctx context.Context) (string, error) {
	refused := func(reason string) { t.opts.Report(labs.EventRefused, reason) }
	t.runtime.Egress = endpoints(t.opts.Actor.Egress, t.opts.Product.Docs)
	t.gateway = gateway{credential: rand.Text(), model: t.opts.Price.Model, refused: refused}
	t.egress = egress{allowed: t.runtime.Egress, refused: refused}
	t.runtime.Auth, t.runtime.KeyNames = ledgers.KeyOutside, []string{}
	if t.opts.Caps.Reserve {
		t.gateway.maxOutput = reservedOutput
	}
	t.opts.Redactor.Add("", t.service.key)
	t.opts.Redactor.Add("", t.gateway.credential)
	if err := errors.Join(t.gateway.listen(), t.egress.listen()); err != nil {
		return "", err
	}
	proxy, err := t.box.Expose(ctx, 0, t.egress.listener.Addr().String())
	if err != nil {
		return "", err
	}
	t.env = append(t.egress.environment(proxy), envCosts+"="+costsFile, envKey+"="+t.gateway.credential)
	return t.box.Expose(ctx, 0, t.gateway.listener.Addr().String())
}

func (t *Trial) start(ctx context.Context, instructions string) (err error) {
	if t.closed {
		return errors.New("the agent's session has ended")
	}
	t.process, err = t.box.Start(ctx, sandbox.Cmd{
		Args:   []string{t.opts.Program, "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--model", t.opts.Price.Model, "-"},
		Env:    slices.Concat(t.opts.Env, t.env),
		Stdin:  strings.NewReader(t.briefing() + "\n\n" + instructions),
		Stdout: &lineWriter{take: t.transcript.read},
		Stderr: &lineWriter{take: t.transcript.read},
	})
	if err != nil {
		t.process = nil
		return fmt.Errorf("starting codex: %w", err)
	}
	t.note("agent.started")
	return nil
}

func (t *Trial) briefing() string {
	text := fmt.Sprintf("You are trying %s by yourself, in a shell on a throwaway machine. Nobody will answer questions.", t.opts.Product.Name)
	if docs := t.opts.Product.Docs; len(docs) > 0 {
		text += " Its public documentation is at " + strings.Join(docs, " and ") + "."
	}
	if len(t.runtime.Egress) == 0 {
		return text + " The machine has no network."
	}
	return text + " The network reaches only " + strings.Join(t.runtime.Egress, ", ") + ", through the proxy that the environment names."
}

func (t *Trial) note(event string) {
	t.lifecycle = append(t.lifecycle, ledgers.Moment{At: now(), Event: event})
}

// Close ends the agent, and takes the last of what the product reported.
func (t *Trial) Close(ctx context.Context) error {
	if err := t.enter(ctx); err != nil {
		return errors.Join(err, t.disconnect())
	}
	defer t.leave()
	if t.closed {
		return nil
	}
	t.closed = true
	var err error
	if t.process != nil && t.status == nil {
		t.process.Kill()
		t.note("agent.killed")
		if _, err = t.process.Wait(ctx); err == nil {
			if unread := t.costs.refresh(ctx, t.box); unread != nil {
				t.opts.Report(labs.EventHarness, unread.Error())
			}
		}
	}
	return errors.Join(err, t.disconnect())
}

func (t *Trial) disconnect() error {
	t.service.transport.CloseIdleConnections()
	return errors.Join(t.egress.close(), t.gateway.close())
}

// Evidence is what a trial leaves for the bundle. All of it is redacted.
type Evidence struct {
	Ledgers            ledgers.Ledgers
	Transcript, Events []byte
}

// Evidence returns the account of a closed trial. model is what the session's
// meter made of its requests, and released says whether its box was confirmed
// to be gone.
func (t *Trial) Evidence(ctx context.Context, model labs.Cost, released bool) (Evidence, error) {
	if err := t.enter(ctx); err != nil {
		return Evidence{}, err
	}
	defer t.leave()
	l := ledgers.Ledgers{Schema: ledgers.Schema, Runtime: t.runtime, Interventions: []ledgers.Moment{}, Cleanup: ledgers.Cleanup{Remaining: 1}}
	if released {
		t.note("sandbox.released")
		l.Cleanup = ledgers.Cleanup{Killed: true}
	}
	l.Lifecycle = t.lifecycle
	t.costs.model, t.costs.modelUnknown = model.Estimate.Micros(), !model.Complete
	l.Cost, l.NoSpendProof = t.account()
	transcript, events, commands := t.transcript.files()
	l.CommandLog = commands
	return Evidence{l, transcript, events}, nil
}
