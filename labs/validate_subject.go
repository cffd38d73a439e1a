package labs

import (
	"cmp"
	"maps"
	"net/url"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

func (c *checker) subject() {
	switch s := c.lab.Subject.(type) {
	case nil:
		c.refuse("Subject", "is missing; say what to study, such as labs.Handler(newApp) or labs.URL(address)")
	case App:
		c.refuseIf(s == nil, "Subject", "is a nil function; give one that builds the app")
	case Handler:
		c.refuseIf(s == nil, "Subject", "is a nil function; give one that builds the app")
	case URL:
		c.target("Subject", string(s), "http", "https")
	case Command:
		c.command(s)
	case Tree:
		c.tree(s)
	case Clone:
		c.clone(s)
	case Terminal:
		c.terminal(s)
	case Product:
		c.product(s)
	case Synthetic:
		c.refuseIf(!c.lab.DryRun, "Subject", "is only planned, and allows dry runs only; set {DryRun}")
	default:
		c.notAValue("Subject", s)
	}
}

// notAValue refuses a pointer to, or a struct that embeds, one of this package's descriptions.
func (c *checker) notAValue(field string, v any) {
	c.refuse(field, "is a %T; give one of this package's own types, by value", v)
}

func (c *checker) command(s Command) {
	c.refuseIf(len(s.Args) == 0 || blank(s.Args[0]), "Subject.Args", "is missing; give the program and its arguments")
	c.env("Subject.Env", s.Env)
	for i, name := range s.PassEnv {
		c.envName(item("Subject.PassEnv", i), name)
	}
	c.between("Subject.Port", s.Port, 1, 65535)
	c.refuseIf(s.Port != 0 && c.lab.worldsAtOnce() > 1, "Subject.Port", "is fixed, so only one world can run at a time; remove it, or set {Concurrency} to 1")
	c.path("Subject.ReadyPath", s.ReadyPath)
	c.duration("Subject.ReadyTimeout", s.ReadyTimeout)
}

// worldsAtOnce returns how many of the lab's worlds may run at the same time.
func (l Lab) worldsAtOnce() int {
	if l.SharedWorld != nil {
		return 1
	}
	return min(cmp.Or(l.Concurrency, len(l.Roster())), len(l.Roster())*max(1, l.Repeat))
}

func (c *checker) env(field string, env map[string]string) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		c.refuseIf(name == "" || strings.ContainsAny(name, "=\x00 \t\n"), field, `has a name that is empty, or holds "=" or a space; give each name and value apart`)
		c.refuseIf(strings.Contains(env[name], "\x00"), field, "gives %s a value with a NUL byte, which no environment can hold", name)
	}
}

func (c *checker) tree(s Tree) {
	for i, prefix := range s.Exclude {
		c.refuseIf(!filepath.IsLocal(prefix) || strings.ContainsAny(prefix, "*?"), item("Subject.Exclude", i),
			"%q must be a relative prefix or a base name, with no wildcard and no ..", prefix)
	}
	c.notNegative("Subject.MaxBytes", s.MaxBytes)
	c.serve(s.Serve)
}

func (c *checker) clone(s Clone) {
	c.required("Subject.Repo", s.Repo, "give owner/repo, a git URL or a local repository")
	c.refuseIf(strings.HasPrefix(s.Repo, "-") || strings.HasPrefix(s.Repo, "ext::"), "Subject.Repo", "is not a repository; give owner/repo, a git URL or a local repository")
	if u, err := url.Parse(s.Repo); err == nil && u.User != nil {
		_, password := u.User.Password()
		c.refuseIf(password || strings.HasPrefix(u.Scheme, "http"), "Subject.Repo", "holds a credential, which would end up in the evidence; remove it")
	}
	c.refuseIf(strings.HasPrefix(s.Ref, "-") || strings.ContainsAny(s.Ref, " \t\n"), "Subject.Ref", "%q is not the name of a branch or tag", s.Ref)
	c.notNegative("Subject.Depth", int64(s.Depth))
	c.serve(s.Serve)
}

func (c *checker) serve(s Serve) {
	const at = "Subject.Serve"
	c.required(at+".Start", s.Start, "give the shell line that starts the app")
	if s.URL == "" {
		c.refuse(at+".URL", "is missing; say where the app serves, such as http://127.0.0.1:3000")
	} else if u := c.address(at+".URL", strings.Replace(s.URL, ":{{PORT}}", ":3000", 1), "http", "https"); u != nil {
		c.refuseIf(!isLoopback(u), at+".URL", "%s is not on loopback; use 127.0.0.1 or localhost", u.Host)
	}
	names := map[string]bool{}
	for i, seed := range s.Seeds {
		at := item(at+".Seeds", i)
		c.slug(at+".Name", seed.Name)
		c.unique(at+".Name", seed.Name, names)
		c.required(at+".Command", seed.Command, "give the shell line that puts the state in")
		c.oneOf(at+".When", string(seed.When), string(SeedBeforeBuild), string(SeedBeforeStart), string(SeedAfterReady))
		c.duration(at+".Timeout", seed.Timeout)
	}
	c.env(at+".Env", s.Env)
	for i, name := range s.PassEnv {
		at := item(at+".PassEnv", i)
		c.envName(at, name)
		c.refuseIf(isServiceKey(name), at, "would put the harness's own %s into the subject; give the subject a key of its own, under another name", name)
		_, alsoSet := s.Env[name]
		c.refuseIf(alsoSet, at, "%s also has a value in {Subject.Serve.Env}; keep one", name)
	}
	for i, name := range s.ExternalState {
		c.refuseIf(!slices.Contains(s.PassEnv, name), item(at+".ExternalState", i), "must be one of the names in {Subject.Serve.PassEnv}")
	}
	c.duration(at+".InstallTimeout", s.InstallTimeout)
	c.duration(at+".BuildTimeout", s.BuildTimeout)
	c.duration(at+".ReadyTimeout", s.ReadyTimeout)
	c.warnIf(s.InstallTimeout != 0 && s.Install == "", at+".InstallTimeout", "has no effect without {Subject.Serve.Install}")
	c.warnIf(s.BuildTimeout != 0 && s.Build == "", at+".BuildTimeout", "has no effect without {Subject.Serve.Build}")
}

func (c *checker) terminal(s Terminal) {
	c.refuseIf(len(s.Args) > 0 && blank(s.Args[0]), "Subject.Args", "starts with an empty program; name one, or give no arguments for a shell")
	c.env("Subject.Env", s.Env)
	c.upload(s.Upload)
	c.between("Subject.Columns", s.Columns, 10, 500)
	c.between("Subject.Rows", s.Rows, 2, 200)
	c.warnIf(c.lab.Desktop != nil && s.Columns != 0, "Subject.Columns", "has no effect on a desktop, where the terminal fills the screen")
	c.warnIf(c.lab.Desktop != nil && s.Rows != 0, "Subject.Rows", "has no effect on a desktop, where the terminal fills the screen")
	c.docs(s.Docs)
}

func (c *checker) product(s Product) {
	c.required("Subject.Name", s.Name, "say what the product is called")
	c.upload(s.Upload)
	c.refuseIf(c.lab.SharedWorld != nil, "SharedWorld", "cannot hold agents, each of which needs a sandbox to itself; remove it")
	c.refuseIf(c.lab.Executor != nil, "Executor", "has no use for an agent, which works in a shell; remove it")
	c.refuseIf(len(c.lab.Secrets) > 0, "Secrets", "cannot be typed for an agent, which runs its own commands; remove them")
	c.docs(s.Docs)
}

func (c *checker) upload(file string) {
	c.refuseIf(file != "" && !filepath.IsLocal(file), "Subject.Upload", "%q must be a path within the project, with no ..", file)
}

func (c *checker) docs(addresses []string) {
	for i, address := range addresses {
		c.address(item("Subject.Docs", i), address, "https", "http")
	}
}

func (c *checker) sandbox() {
	l := c.lab
	switch s := l.Sandbox.(type) {
	case nil, Host:
		return
	case Bubblewrap:
		for i, path := range s.ReadOnly {
			c.required(item("Sandbox.ReadOnly", i), path, "give a path of this machine")
		}
	case Docker:
		c.required("Sandbox.Image", s.Image, "name the image to run, such as golang:1.26")
		c.refuseIf(strings.HasPrefix(s.Image, "-") || strings.ContainsAny(s.Image, " \t\n"), "Sandbox.Image", "%q is not the name of an image", s.Image)
	case E2B:
		c.duration("Sandbox.Timeout", s.Timeout)
		c.warnIf((s.Template == "base" || s.Template == "" && l.Desktop == nil) && needsGo(l.Subject), "Sandbox.Template",
			"is E2B's base, which has no go command and only 512 MiB; name a template of yours that has Go and 2 GiB or more")
	default:
		c.notAValue("Sandbox", s)
	}
	switch l.Subject.(type) {
	case Command:
		c.refuse("Sandbox", "does not hold a Command, which runs on this machine; use a Tree or a Clone, or remove it")
	case App, Handler, URL:
		c.warnIf(l.Desktop == nil, "Sandbox", "has no effect, because the subject runs outside it")
	}
}

var (
	runsGo     = regexp.MustCompile(`(^|[\s;&|(])go (build|run|install|generate|mod|tool)\b`)
	installsGo = regexp.MustCompile(`golang|go\.dev/dl|/go/bin`)
)

// needsGo reports whether a subject's commands run a go command that they do not install.
func needsGo(subject Subject) bool {
	var serve Serve
	switch s := subject.(type) {
	case Tree:
		serve = s.Serve
	case Clone:
		serve = s.Serve
	case Terminal:
		serve.Install = s.Install
	case Product:
		serve.Install = s.Install
	}
	return runsGo.MatchString(serve.Install+"\n"+serve.Build+"\n"+serve.Start) && !installsGo.MatchString(serve.Install)
}

// usesBrowser reports whether participants sit at this machine's browser.
func (l Lab) usesBrowser() bool {
	switch l.Subject.(type) {
	case Terminal, Product:
		return false
	}
	return l.Executor == nil && l.Desktop == nil
}

func (c *checker) surface() {
	l := c.lab
	if l.yaml != nil && l.yaml.needsExecutor && l.Executor == nil {
		c.needFromGo("subject.source", "is local-app, which only an executor can drive; load the lab in Go and set {Executor}")
	}
	if l.Desktop == nil {
		return
	}
	c.oneOf("Desktop.Browser", l.Desktop.Browser, "chrome", "chromium", "firefox")
	c.refuseIf(l.Executor != nil, "Desktop", "cannot be used with {Executor}, which replaces the screen; keep one")
	_, agent := l.Subject.(Product)
	c.refuseIf(agent, "Desktop", "has no use for an agent, which works in a shell; remove it")
}

var localePattern = regexp.MustCompile(`^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$`)

func (c *checker) browser() {
	b := c.lab.Browser
	if _, terminal := c.lab.Subject.(Terminal); c.lab.Desktop != nil && !terminal {
		rest := b
		rest.Origins, rest.Camera, rest.GrantMedia = nil, "", false
		c.warnIf(!reflect.ValueOf(rest).IsZero(), "Browser", "has no effect on a desktop, apart from its origins and its camera")
	} else {
		c.warnIf(!c.lab.usesBrowser() && !reflect.ValueOf(b).IsZero(), "Browser", "has no effect, because participants do not use this machine's browser")
	}
	for i, origin := range b.Origins {
		if u := c.target(item("Browser.Origins", i), origin, "https", "http", "wss", "ws"); u != nil {
			c.refuseIf(strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "", item("Browser.Origins", i), "would allow the whole site, not one path; write %s://%s", u.Scheme, u.Host)
		}
	}
	names := map[string]bool{}
	for i, file := range b.Files {
		c.required(item("Browser.Files", i), file, "give the path of a file")
		c.unique(item("Browser.Files", i), filepath.Base(file), names)
	}
	for i, cookie := range b.Cookies {
		c.refuseIf(cookie == nil || blank(cookie.Name), item("Browser.Cookies", i), "has no name; give it one")
	}
	c.steps("Browser.SetUp", b.SetUp)
	c.refuseIf(b.Locale != "" && !localePattern.MatchString(b.Locale), "Browser.Locale", "%q is not a language tag; write one such as de-DE", b.Locale)
	c.refuseIf(strings.ContainsAny(b.TimeZone, " \t\n"), "Browser.TimeZone", "%q is not an IANA name; write one such as America/New_York", b.TimeZone)
	c.oneOf("Browser.ColorScheme", b.ColorScheme, "light", "dark")
	c.refuseIf(b.Camera != "" && b.Camera != "synthetic" && !strings.EqualFold(filepath.Ext(b.Camera), ".y4m"),
		"Browser.Camera", `cannot be %q; use "synthetic" or the path of a .y4m file`, b.Camera)
	c.warnIf(b.GrantMedia && b.Camera == "", "Browser.GrantMedia", "has nothing to grant without {Browser.Camera}")
	if b.Remote != "" {
		c.address("Browser.Remote", b.Remote, "ws", "wss", "http", "https")
		c.warnIf(b.Visible, "Browser.Visible", "has no effect on a remote browser")
	}
}
