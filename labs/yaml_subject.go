package labs

import (
	"cmp"
	"net/url"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// planned reports whether the file describes a study that can only be a dry
// run: of the project itself, or of repositories that nothing serves.
func (b *builder) planned() bool {
	return b.Subject.Source == "this-repo" ||
		b.Subject.Source == "clone" && !b.file.Has("subject.serve") && !slices.Contains(actorTypes(), b.Actors[0].Type)
}

// served reports whether the lab builds and starts its subject from source.
func (b *builder) served() bool {
	return b.Subject.Source == "local-tree" || b.Subject.Source == "clone" && !b.planned()
}

func (b *builder) subject() {
	s := b.Subject
	switch {
	case b.planned():
		b.lab.Subject = Synthetic{Repos: s.Repos}
		b.refuseIf(s.Source == "clone" && len(s.Repos) == 0, "subject.repos", "is missing; list the repositories")
		b.refuseIf(!b.lab.DryRun, "scenario.mode", "cannot be live: a lab of this-repo, or of repositories that nothing serves, is a dry run only; to study an app, give subject.serve and an actor such as openai-tools")
	case s.Source == "app-url", s.Source == "local-app":
		b.lab.Subject, b.keys["Subject"] = URL(s.AppURL), "subject.appUrl"
		b.refuseIf(s.AppURL == "", "subject.appUrl", "is missing; say where the app runs, such as http://127.0.0.1:3000")
	case b.served():
		b.refuseIf(!b.file.Has("subject.serve"), "subject.serve", "is missing; give the app's start command and its url")
		if s.Source == "clone" {
			b.lab.Subject = b.clone()
		} else {
			b.lab.Subject = b.localTree()
		}
	default:
		b.refuseIf(!b.file.Has("subject.product"), "subject.product", "is missing; give the program's name")
		b.lab.Subject = b.product()
	}
	b.unusedSubjectKeys()
}

func (b *builder) unusedSubjectKeys() {
	source := b.Subject.Source
	why := "on a subject of source " + source
	if b.planned() {
		why = "in a lab that only plans"
	}
	b.unusedIf(source != "app-url" && source != "local-app", why, "subject.appUrl")
	b.unusedIf(source != "clone", why, "subject.repos", "subject.clone", "policies.redactRepos")
	b.unusedIf(source == "clone" && b.planned(), why, "subject.clone.ref", "subject.clone.depth", "subject.clone.keep", "policies.redactRepos")
	b.unusedIf(source != "local-tree", why, "subject.localTree")
	b.unusedIf(!b.served(), why, "subject.serve", "subject.env", "subject.state.seed", "subject.state.external")
	b.unusedIf(!b.served() && source != "desktop-cli", why, "subject.envValues")
	b.unusedIf(source != "desktop-cli" && source != "terminal-product", why, "subject.product")
	b.unusedIf(source == "terminal-product", why, "subject.product.workdir", "subject.product.args", "subject.product.columns", "subject.product.rows", "subject.product.network")
}

func (b *builder) product() Subject {
	p := b.Subject.Product
	if b.Subject.Source == "terminal-product" {
		return Product{Name: p.Name, Docs: p.PublicSurfaces, Install: p.Install, Upload: p.Upload}
	}
	if b.Execution.Target == "host" {
		p.Workdir = b.resolve(p.Workdir)
	}
	return Terminal{
		Name: p.Name, Args: p.Args, Install: p.Install, Dir: p.Workdir, Env: b.Subject.EnvValues,
		Docs: p.PublicSurfaces, Columns: p.Columns, Rows: p.Rows, Upload: p.Upload, Network: p.Network,
	}
}

func (b *builder) clone() Subject {
	s := b.Subject
	b.refuseIf(s.Clone.Fanout > 0, "subject.clone.fanout", "does not add participants to a served app; use actors[0].count")
	if len(s.Repos) != 1 {
		b.refuse("subject.repos", "must name exactly one repository to serve")
		return nil
	}
	clone := Clone{Repo: s.Repos[0], Ref: s.Clone.Ref, Depth: s.Clone.Depth, Serve: b.serve(s.Clone.Keep)}
	if strings.HasPrefix(clone.Repo, ".") {
		clone.Repo = b.resolve(clone.Repo)
	}
	clone.RedactRepo = slices.Contains(s.Env, "GITHUB_TOKEN") || slices.Contains(s.Env, "GH_TOKEN")
	if b.Policies.RedactRepos != nil {
		clone.RedactRepo = *b.Policies.RedactRepos
	}
	return clone
}

// localTree starts the app where it is if the lab asks for this machine and has
// nothing to build. Otherwise the tree is copied, so that it is never written to.
func (b *builder) localTree() Subject {
	s := b.Subject
	serve := b.serve(s.LocalTree.Keep)
	if b.Execution.Target == "host" && serve.Install+serve.Build == "" && len(serve.Seeds)+len(serve.ExternalState) == 0 {
		return b.command(serve)
	}
	dir := b.resolve(s.LocalTree.Dir)
	if dir == "" && b.root() != b.dir {
		dir = b.root()
	}
	return Tree{Dir: dir, Exclude: s.LocalTree.Exclude, MaxBytes: s.LocalTree.MaxArchiveBytes, Serve: serve}
}

func (b *builder) command(serve Serve) Subject {
	b.unusedIf(true, "on an app that is started where it is", "subject.localTree.exclude", "subject.localTree.keep",
		"subject.localTree.maxArchiveBytes", "subject.serve.installTimeoutMs", "subject.serve.buildTimeoutMs")
	command := Command{
		Args: []string{"sh", "-c", serve.Start}, Dir: b.resolve(b.Subject.LocalTree.Dir),
		Env: serve.Env, PassEnv: serve.PassEnv, ReadyTimeout: serve.ReadyTimeout,
	}
	if runtime.GOOS == "windows" {
		command.Args = []string{"cmd", "/C", serve.Start}
	}
	if command.Dir == "" && b.root() != b.dir {
		command.Dir = b.root()
	}
	b.refuseIf(b.file.Has("subject.serve") && serve.Start == "", "subject.serve.start", "is empty; give the shell line that starts the app")
	u, err := url.Parse(strings.Replace(serve.URL, ":{{PORT}}", ":0", 1))
	if err != nil || u.Scheme != "http" || u.User != nil || !isLoopback(u) {
		b.refuse("subject.serve.url", "must be an http address on loopback, such as http://127.0.0.1:{{PORT}}")
		return command
	}
	command.Port, _ = strconv.Atoi(cmp.Or(u.Port(), "80")) // Parse has checked the digits
	if command.ReadyPath = u.RequestURI(); command.ReadyPath != "/" {
		b.enterAt(command.ReadyPath)
	}
	return command
}

func (b *builder) serve(keep bool) Serve {
	s := b.Subject
	serve := Serve{
		Install: s.Serve.Install, Build: s.Serve.Build, Start: s.Serve.Start, URL: b.serveURL(),
		Env: s.EnvValues, PassEnv: s.Env, ExternalState: s.State.External, Network: s.Serve.Network, Keep: keep,
		InstallTimeout: s.Serve.InstallTimeout.Duration(), BuildTimeout: s.Serve.BuildTimeout.Duration(), ReadyTimeout: s.Serve.ReadyTimeout.Duration(),
	}
	for _, seed := range s.State.Seed {
		serve.Seeds = append(serve.Seeds, Seed{Name: seed.Name, Command: seed.Command, When: SeedPhase(seed.When), Timeout: seed.Timeout.Duration()})
	}
	return serve
}

var (
	fixedPort = regexp.MustCompile(`^(https?://[^/]+):\d+`)
	readsPort = regexp.MustCompile(`\$\{?PORT\b|\{\{PORT\}\}|%PORT%`)
)

// serveURL gives each world on this machine a free port, unless a lone world asks for a fixed one.
func (b *builder) serveURL() string {
	serve := b.Subject.Serve
	switch {
	case b.Execution.Target != "host":
		return serve.URL
	case serve.URL == "":
		return "http://127.0.0.1:{{PORT}}"
	case readsPort.MatchString(serve.Start):
	case b.lab.worldsAtOnce() > 1 && fixedPort.MatchString(serve.URL):
		b.warn("subject.serve.url", "has a port that several worlds on this machine cannot share; each gets a free one, which the app must read from PORT")
	default:
		return serve.URL
	}
	return fixedPort.ReplaceAllString(serve.URL, "$1:{{PORT}}")
}

func (b *builder) sharedWorld() {
	s := b.Subject
	b.unusedIf(s.Topology != "shared-world", "without subject.topology: shared-world", "subject.state.checkpoint", "subject.publicTarget", "subject.handOff")
	if s.Topology != "shared-world" {
		return
	}
	b.refuseIf(b.file.Has("subject.publicTarget") && !s.PublicTarget.Authorized, "subject.publicTarget.authorized", "must be true; study a public site only if its owner allows it")
	b.lab.SharedWorld = &SharedWorld{Owner: s.PublicTarget.Owner, HandOff: s.HandOff}
	for _, c := range s.State.Checkpoint {
		b.lab.SharedWorld.Checkpoints = append(b.lab.SharedWorld.Checkpoints, Checkpoint{Name: c.Name, Command: c.Command, Redact: c.Redact})
	}
}
