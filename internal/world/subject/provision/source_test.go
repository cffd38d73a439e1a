//go:build unix

package provision_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"
	is "gotest.tools/v3/assert/cmp"

	"github.com/humanishtest/humanish/internal/evidence/bundle"
	"github.com/humanishtest/humanish/internal/testkit/sandboxtest"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// look runs a line in the subject's world, and returns its output and the run's subject.
func look(t *testing.T, subject labs.Subject, line string) (string, *bundle.Bundle) {
	t.Helper()
	sandboxtest.NeedBubblewrap(t)
	var out string
	b := mustRun(t, labOf(subject, func(ctx context.Context, w *labs.World) (err error) {
		out, err = w.Exec(ctx, line)
		return err
	}))
	return strings.TrimSpace(out), b
}

const listFiles = `find . ! -type d | cut -c3- | LC_ALL=C sort | tr '\n' '|'`

func TestATreeLeavesOutIgnoredDeniedAndExcludedFiles(t *testing.T) {
	for name, setUp := range map[string]string{
		"no repository": "true",
		"a repository":  "git init -q; git add -f .env tls/Server.KEY; echo x > deleted; git add deleted; git commit -qm first; rm deleted",
		"nested":        "git init -q; cd lib; git init -q; git add .; git commit -qm first",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := write(t, "index.html", "naïve file.txt", "lib/kept.go", "lib/cache.tmp", "debug.log", "keep.log", "docs/a.md", "docs2/a.md", "lib/big/x",
				".env", "lib/.env.local", "tls/Server.KEY", "web/node_modules/x.js", ".humanish/runs/x", "infra/prod.tfstate", ".aws/config", ".npmrc", "id_ed25519")
			sh(t, dir, `printf '*.log\n!keep.log\n' > .gitignore; echo '*.tmp' > lib/.gitignore; ln -s `+write(t, "private")+` link; `+setUp)
			before := contents(t, dir)

			serve := fileServer()
			serve.Build = "echo changed > index.html"
			out, b := look(t, labs.Tree{Dir: dir, Exclude: []string{"./docs/", "big"}, Serve: serve}, "test ! -e link/private && "+listFiles)
			assert.Equal(t, out, ".gitignore|docs2/a.md|index.html|keep.log|lib/.gitignore|lib/kept.go|link|naïve file.txt|")
			assert.Equal(t, contents(t, dir), before, "the tree is never written to")
			assert.Check(t, is.Len(b.Subject.ArchiveSHA256, 64))
		})
	}
}

func TestATreesDigestFollowsItsContent(t *testing.T) {
	t.Parallel()
	dir := write(t, "index.html", "dist/app.js")
	commit := sh(t, dir, "echo dist > .gitignore; git init -q; git add .; git commit -qm first; git rev-parse HEAD")
	subject := func(change string) *bundle.Subject {
		sh(t, dir, change)
		_, b := look(t, labs.Tree{Dir: dir, Serve: fileServer()}, "true")
		return b.Subject
	}
	clean, touched, changed := subject("true"), subject("touch -t 200101010000 index.html"), subject("chmod +x index.html")
	assert.Check(t, clean.Commit == commit && !*clean.Dirty && *changed.Dirty)
	assert.Check(t, clean.ArchiveSHA256 == touched.ArchiveSHA256 && clean.ArchiveSHA256 != changed.ArchiveSHA256)

	out, b := look(t, labs.Tree{Dir: filepath.Join(dir, "dist"), Serve: fileServer()}, listFiles)
	assert.Equal(t, out, "app.js|", "a directory that is named is taken, even if the repository around it ignores it")
	assert.Check(t, *b.Subject.Dirty, "its files are not the commit's")
}

func TestWhatCanFailForFreeFailsBeforeAnySandbox(t *testing.T) {
	key := "sk-" + strings.Repeat("k", 30)
	t.Setenv("OPENAI_API_KEY", key)
	t.Setenv("APP_MODEL_KEY", key)
	dir, smuggling := write(t, "small"), fileServer()
	smuggling.PassEnv = []string{"APP_MODEL_KEY"}
	sh(t, dir, "head -c 9000 /dev/zero > video; git init -q; git add small; git commit -qm first")
	for want, subject := range map[string]labs.Subject{
		"over the limit of 4096; its largest file is video": labs.Tree{Dir: dir, MaxBytes: 4096, Serve: fileServer()},
		"is not a directory":                        labs.Tree{Dir: filepath.Join(dir, "typo"), Serve: fileServer()},
		"has no file":                               labs.Tree{Dir: write(t, ".env"), Serve: fileServer()},
		"couldn't find remote ref typo":             labs.Clone{Repo: dir, Ref: "typo", Serve: fileServer()},
		"APP_MODEL_KEY holds the value of OPENAI_A": labs.Tree{Dir: dir, Serve: smuggling},
	} {
		result, err := run(t, labOf(subject, nil))
		assert.Check(t, is.ErrorContains(err, want))
		assert.Check(t, is.Len(result.Resources, 0), want)
		assert.Check(t, !strings.Contains(err.Error(), "verif"), "a subject that fails leaves sound evidence: %v", err)
	}
}

func TestWithoutGitATreeWithIgnoresIsRefused(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := run(t, labOf(labs.Tree{Dir: write(t, ".gitignore", "index.html"), Serve: fileServer()}, nil))
	assert.ErrorContains(t, err, "install git")
}

func TestAClone(t *testing.T) {
	origin := filepath.Join(write(t, "owner/shop.git/version"), "owner", "shop.git")
	tagged := sh(t, origin, `git init -q; git add .; git commit -qm first; git tag -am release v1; git rev-parse HEAD
		echo second > version; git commit -qam second; echo uncommitted > version`)
	head := sh(t, origin, "git rev-parse HEAD")
	// Addresses elsewhere are pointed at the local repository, and git may use no other kind.
	settings := filepath.Join(t.TempDir(), "gitconfig")
	assert.NilError(t, os.WriteFile(settings, []byte(`[url "`+filepath.Dir(filepath.Dir(origin))+`/"]
		insteadOf = https://github.com/
		insteadOf = https://git.example.test/`), 0o644))
	t.Setenv("GIT_CONFIG_GLOBAL", settings)
	t.Setenv("GIT_ALLOW_PROTOCOL", "file")

	for _, c := range []struct {
		clone              labs.Clone
		repo, commit, want string
	}{
		{labs.Clone{Repo: origin}, "local:shop.git", head, "1 second"},
		{labs.Clone{Repo: "file://" + origin, Depth: 5}, "local:shop.git", head, "2 second"},
		{labs.Clone{Repo: "owner/shop", Ref: "v1"}, "owner/shop", tagged, "1 owner/shop.git/version"},
		{labs.Clone{Repo: "https://git.example.test/owner/shop.git"}, "https://git.example.test/owner/shop.git", head, "1 second"},
		{labs.Clone{Repo: "owner/shop", RedactRepo: true}, "", head, "1 second"},
	} {
		c.clone.Serve = fileServer()
		out, b := look(t, c.clone, `grep -r -e example.test/ .git; echo $(git rev-list --count HEAD) $(cat version) $(git status --short)`)
		assert.Check(t, is.Equal(out, c.want))
		assert.Check(t, is.Equal(b.Subject.Repo, c.repo))
		assert.Check(t, is.Equal(b.Subject.Commit, c.commit))
		assert.Check(t, !c.clone.RedactRepo || !strings.Contains(contents(t, b.Dir), "owner/shop"))
	}
}

func TestAGoAppBuildsFromTheModuleCacheWithNoNetwork(t *testing.T) {
	t.Parallel()
	version, err := exec.Command("go", "list", "-m", "-f", "{{.Version}}", "golang.org/x/sys").Output()
	assert.NilError(t, err)
	dir := write(t, "index.html")
	sh(t, dir, `printf 'module app\ngo 1.26.0\nrequire golang.org/x/sys `+string(version)+`' > app.mod; cp `+filepath.Join(testenv.Root(), "go.sum")+` .
		echo 'package main; import "golang.org/x/sys/unix"; func main() { unix.Write(1, []byte("built")) }' > main.go`)
	serve := fileServer()
	serve.Build = "mv app.mod go.mod && go build -o app ." // with no go.mod in the tree, no build cache outlasts the test
	out, _ := look(t, labs.Tree{Dir: dir, Serve: serve}, "./app")
	assert.Equal(t, out, "built")
}
