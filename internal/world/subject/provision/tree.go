package provision

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

const defaultMaxBytes = 256 << 20

// denied are the names that never enter a sandbox, even if git tracks them. They
// are patterns for path.Match, in lower case.
var denied = strings.Fields(`
	.git node_modules .humanish .env*
	*.pem *.key *.crt *.cer *.der *.p8 *.p12 *.pfx *.jks *.keystore *.ppk *.kdbx
	id_rsa* id_dsa* id_ecdsa* id_ed25519*
	.terraform *.tfstate *.tfstate.*
	.ssh .aws .azure .gnupg .kube kubeconfig .netrc _netrc .npmrc .pypirc .pgpass .htpasswd .dockercfg
	.git-credentials .vault-token credentials.json application_default_credentials.json
	service-account*.json serviceaccount*.json client_secret*.json secrets.json secrets.yaml secrets.yml`)

// omitted reports whether the deny list or exclude covers name.
func omitted(name string, exclude []string) bool {
	parts := strings.Split(name, "/")
	for _, entry := range exclude {
		entry = path.Clean(filepath.ToSlash(entry))
		if name == entry || strings.HasPrefix(name, entry+"/") || slices.Contains(parts, entry) {
			return true
		}
	}
	for _, part := range parts {
		part = strings.ToLower(part)
		for _, pattern := range denied {
			if matched, _ := path.Match(pattern, part); matched {
				return true
			}
		}
	}
	return strings.HasSuffix("/"+name, "/.docker/config.json")
}

func packTree(ctx context.Context, tree labs.Tree, dir, scratch string) (*packed, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the tree %s is not a directory", dir)
	}
	names, err := listTree(ctx, dir, scratch, func(name string) bool { return omitted(name, tree.Exclude) })
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("the tree %s has no file that is not ignored or excluded", dir)
	}
	p, err := pack(ctx, dir, names, cmp.Or(tree.MaxBytes, defaultMaxBytes), scratch)
	if err != nil {
		return nil, err
	}
	if commit, err := git(ctx, dir, nil, "rev-parse", "--verify", "HEAD"); err == nil {
		p.commit = strings.TrimSpace(commit)
		if status, err := git(ctx, dir, nil, "status", "--porcelain", "--untracked-files=normal", "--ignored=no", "--", "."); err == nil {
			p.dirty = new(status != "" || !inRepository(ctx, dir))
		}
	}
	return p, nil
}

// listTree asks git which files it does not ignore, also outside a repository.
func listTree(ctx context.Context, dir, scratch string, skip func(string) bool) ([]string, error) {
	if _, err := exec.LookPath("git"); err != nil {
		return listWithoutGit(dir, skip)
	}
	var env []string
	if !inRepository(ctx, dir) {
		if _, err := git(ctx, dir, nil, "rev-parse"); err != nil && !strings.Contains(err.Error(), "not a git repository") {
			return nil, err
		}
		empty := filepath.Join(scratch, "empty.git")
		if _, err := git(ctx, scratch, nil, "init", "--quiet", "--bare", "--template=", empty); err != nil {
			return nil, err
		}
		env = []string{"GIT_DIR=" + empty, "GIT_WORK_TREE=" + dir}
	}
	listing, err := git(ctx, dir, env, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	var names []string
	for name := range strings.SplitSeq(listing, "\x00") {
		if name = path.Clean(name); name == "." || skip(name) {
			continue
		}
		names = append(names, name)
		// A directory is a submodule or another repository, with ignores of its own.
		inner := filepath.Join(dir, name)
		if info, err := os.Lstat(inner); err == nil && info.IsDir() {
			nested, err := listTree(ctx, inner, scratch, func(below string) bool { return skip(name + "/" + below) })
			if err != nil {
				return nil, err
			}
			for _, below := range nested {
				names = append(names, name+"/"+below)
			}
		}
	}
	return names, nil
}

// inRepository is false for a directory that the repository around it ignores.
func inRepository(ctx context.Context, dir string) bool {
	prefix, err := git(ctx, dir, nil, "rev-parse", "--show-prefix")
	if err != nil || strings.TrimSpace(prefix) == "" {
		return err == nil
	}
	_, err = git(ctx, dir, nil, "check-ignore", "--quiet", dir)
	return err != nil
}

func listWithoutGit(dir string, skip func(string) bool) ([]string, error) {
	names, err := walk(dir, skip)
	if slices.ContainsFunc(names, func(name string) bool { return path.Base(name) == ".gitignore" }) {
		return nil, errors.New("the tree has a .gitignore, and the git program that must read it is missing; install git")
	}
	return names, err
}
