package labs

import (
	"context"
	"net/http"
	"time"
)

// Subject is what a lab studies: an [App], [Handler], [Command], [URL], [Tree],
// [Clone], [Terminal], [Product] or [Synthetic].
type Subject interface{ subject() }

// App builds an app in this process, once for each world, and serves it on a
// free loopback port. World.URL is already set when it is called. The context
// ends when it returns; stop anything lasting with World.Cleanup. A panic in
// the handler is answered with 500, and fails the lab once its sessions have ended.
type App func(context.Context, *World) (http.Handler, error)

// Handler is an [App] that needs nothing from its world.
type Handler func() http.Handler

// URL is an app that is already running. Participants share its state. It must
// be on loopback unless the lab sets AllowPublicTargets.
type URL string

// Command starts a program on this machine, once for each world, and ends its
// whole process group afterwards.
//
// In Args and in the values of Env, {{PORT}}, {{URL}}, {{DIR}} (an empty
// directory that is removed with the world) and the world's other variables are
// substituted. The program also finds PORT in its environment.
type Command struct {
	// Args are the program and its arguments. No shell reads them.
	Args []string
	// Dir is the working directory. The default is the test's own.
	Dir string
	// Env adds variables. Of this process's environment the program gets only
	// what a tool chain needs (PATH, HOME, GOCACHE and the like) and PassEnv.
	Env map[string]string
	// PassEnv names variables to pass on. Their values are treated as secrets.
	PassEnv []string
	// Port is for a program that can serve on one port only. The default is a free one.
	Port int
	// Prepare runs before the program starts, to write its configuration, say.
	Prepare func(context.Context, *World) error
	// ReadyPath is polled until it answers with a status below 500. The default is "/".
	ReadyPath string
	// ReadyTimeout defaults to three minutes.
	ReadyTimeout time.Duration
}

// Tree copies a working tree into a sandbox and serves it there. It leaves out
// what git ignores and files that usually hold credentials, and never writes to
// the tree itself.
type Tree struct {
	// Dir defaults to the project's directory.
	Dir string
	// Exclude lists further relative prefixes or base names to leave out.
	Exclude []string
	// MaxBytes refuses a larger archive. The default is 256 MiB.
	MaxBytes int64
	Serve    Serve
}

// Clone checks a repository out into a sandbox and serves it there.
type Clone struct {
	// Repo is "owner/repo" on GitHub, any git URL, or a local repository.
	Repo string
	// Ref is a branch or tag. The default is the repository's own.
	Ref string
	// Depth defaults to 1.
	Depth int
	// RedactRepo keeps Repo out of the evidence.
	RedactRepo bool
	Serve      Serve
}

// Serve says how source becomes a running app. Its commands are shell lines,
// run in this order: Install, BeforeBuild seeds, Build, BeforeStart seeds,
// Start, a wait for URL to answer, AfterReady seeds.
type Serve struct {
	Install, Build, Start string
	// URL is the loopback address at which Start serves.
	URL   string
	Seeds []Seed

	// Env sets variables that are not secret.
	Env map[string]string
	// PassEnv names variables to pass on. Evidence holds their names, never their values.
	PassEnv []string
	// ExternalState names those of PassEnv that point at state outside the world.
	ExternalState []string
	// Network keeps the network reachable after Install.
	Network bool
	// Keep retains the sandbox of a world that failed, for inspection.
	Keep bool

	// InstallTimeout and BuildTimeout default to ten minutes, ReadyTimeout to three.
	InstallTimeout, BuildTimeout, ReadyTimeout time.Duration
}

// Seed is a command that puts known state into a world.
type Seed struct {
	Name    string
	Command string
	// When defaults to SeedBeforeStart.
	When SeedPhase
	// Timeout defaults to five minutes.
	Timeout time.Duration
}

// SeedPhase says when a seed runs.
type SeedPhase string

// The moments at which a seed can run.
const (
	SeedBeforeBuild SeedPhase = "before-build"
	SeedBeforeStart SeedPhase = "before-start"
	SeedAfterReady  SeedPhase = "after-ready"
)

// Terminal is a command-line program on a pseudo-terminal. It runs in the
// lab's sandbox; a model may use one on this machine only if that is [Host].
type Terminal struct {
	// Name is what participants are told the product is called.
	Name string
	// Args are the program and its arguments. The default is a shell. In them,
	// in Dir and in the values of Env, {{DIR}} is the world's directory.
	Args []string
	// Upload is a file, relative to the project, to copy into the world's empty
	// directory.
	Upload string
	// Install is a shell line that runs next, in that directory, with the
	// network and for at most ten minutes.
	Install string
	// Network keeps the network reachable after Install.
	Network bool
	// Dir is the working directory, by default that empty directory.
	Dir string
	Env map[string]string
	// Docs are public URLs that participants are told about.
	Docs []string
	// Columns and Rows default to 100 and 30.
	Columns, Rows int
}

// Product is a command-line product that a [CodexExec] agent tries out from
// inside a sandbox.
type Product struct {
	Name string
	// Docs are the public URLs from which the agent may learn about it.
	Docs []string
	// Install is a shell line that runs before the agent starts, with the network
	// and without the key, for at most ten minutes.
	Install string
	// Upload is a file, relative to the project, to copy into the agent's
	// directory before Install.
	Upload string
}

// Synthetic stands for a subject that is only planned: the project itself or,
// with Repos, several repositories at once. It allows dry runs only.
type Synthetic struct {
	Repos []string
}

func (App) subject()       {}
func (Handler) subject()   {}
func (URL) subject()       {}
func (Command) subject()   {}
func (Tree) subject()      {}
func (Clone) subject()     {}
func (Terminal) subject()  {}
func (Product) subject()   {}
func (Synthetic) subject() {}
