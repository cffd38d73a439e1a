//go:build realapps

package realapps

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/examples/gitea"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/internal/world/subject"
	"github.com/humanishtest/humanish/labs"
)

// giteaOffline switches off whatever calls another host.
const giteaOffline = `
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[security]
DISABLE_WEBHOOKS = true
[actions]
ENABLED = false
`

func giteaApp(t *testing.T) app {
	testenv.Program(t, "gitea")
	prepared, command := t.TempDir(), gitea.Subject()
	writeSettings := command.Prepare
	configure := func(ctx context.Context, w *labs.World) error {
		if err := writeSettings(ctx, w); err != nil {
			return err
		}
		return rewrite(filepath.Join(w.Vars["DIR"], "app.ini"), func(ini []byte) []byte { return append(ini, giteaOffline...) })
	}
	seedGitea(t, prepared, configure)
	command.Prepare = func(ctx context.Context, w *labs.World) error {
		if err := copyOf(prepared)(ctx, w); err != nil {
			return err
		}
		// A repository's hooks name the settings' file.
		hooks, _ := filepath.Glob(filepath.Join(w.Vars["DIR"], "data/gitea-repositories/*/*/hooks/*.d/gitea"))
		for _, hook := range hooks {
			if err := rewrite(hook, func(text []byte) []byte { return bytes.ReplaceAll(text, []byte(prepared), []byte(w.Vars["DIR"])) }); err != nil {
				return err
			}
		}
		return configure(ctx, w)
	}

	// What goes with its repository or its issue was not deleted by itself.
	const kept = "ROW.repo_id IN (SELECT id FROM repository)"
	items := []item{
		{Name: "repository", Table: "repository", Columns: "name description website is_private is_template is_archived"},
		{Name: "issue", Table: "issue", Where: kept, Columns: "name content is_closed milestone_id deadline_unix"},
		{Name: "comment", Table: "comment", Where: "ROW.type = 0 AND ROW.issue_id IN (SELECT id FROM issue)", Columns: "content"},
		{Name: "label", Table: "label", Where: "(ROW.repo_id = 0 OR " + kept + ")", Columns: "name description color"},
		{Name: "milestone", Table: "milestone", Where: kept, Columns: "name content is_closed deadline_unix"},
		{Name: "project", Table: "project", Where: "(ROW.repo_id = 0 OR " + kept + ")", Columns: "title description is_closed"},
		{Name: "release", Table: "release", Where: kept, Columns: "title note is_prerelease"},
		{Name: "organization", Table: "user", Where: "ROW.type = 1", Columns: "name full_name description website location"},
		{Name: "team", Table: "team", Where: "ROW.name != 'Owners'", Columns: "name description"},
		{Name: "user", Table: "user", Where: "ROW.type = 0", Columns: "name full_name description website location"},
		{Name: "access token", Can: "made deleted", Table: "access_token"},
	}
	return app{
		subject: command, setUp: signIn("/user/login", "Username or Email Address", "owner", "Sign In"),
		avoid: []string{"migrat", "mirror", "hook", "openid", "/-/admin/auths", "/-/admin/monitor"},
		items: items, changes: triggers(t, prepared, "gitea.db", items),
		menu: []string{
			"/issues", "/pulls", "/milestones", "/explore/repos", "/explore/users", "/explore/organizations", "/notifications", "/repo/create", "/org/create",
			"/user/settings", "/user/settings/account", "/user/settings/appearance", "/user/settings/security", "/user/settings/applications",
			"/user/settings/keys", "/user/settings/organization", "/user/settings/repos",
			"/-/admin", "/-/admin/users", "/-/admin/orgs", "/-/admin/emails", "/-/admin/repos", "/-/admin/config", "/-/admin/notices",
		},
	}
}

func rewrite(path string, change func([]byte) []byte) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, change(text), 0o600)
}

// seedGitea runs Gitea in dir for as long as it takes to fill it through its API.
func seedGitea(t *testing.T, dir string, configure func(context.Context, *labs.World) error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	assert.NilError(t, err)
	url, port := "http://"+listener.Addr().String(), fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	assert.NilError(t, listener.Close())
	assert.NilError(t, configure(t.Context(), &labs.World{Vars: map[string]string{"DIR": dir, "URL": url, "PORT": port}}))
	args := func(more ...string) []string {
		return append([]string{"gitea", "--work-path", dir, "--config", filepath.Join(dir, "app.ini")}, more...)
	}
	home := map[string]string{"HOME": dir}
	run(t, home, args("migrate")...)
	run(t, home, args("admin", "user", "create", "--admin", "--username", "owner", "--email", "owner@example.test", "--password", password, "--must-change-password=false")...)

	server := exec.Command("gitea", args("web")[1:]...)
	server.Env = append(os.Environ(), "HOME="+dir)
	assert.NilError(t, server.Start())
	defer func() {
		assert.Check(t, server.Process.Signal(os.Interrupt))
		assert.Check(t, server.Wait())
	}()
	assert.NilError(t, subject.AwaitReady(t.Context(), url+"/api/healthz", nil, nil, 0))

	post := func(path, body string) {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/api/v1/"+path, strings.NewReader(body))
		assert.NilError(t, err)
		req.SetBasicAuth("owner", password)
		req.Header.Set("Content-Type", "application/json")
		res, err := http.DefaultClient.Do(req)
		assert.NilError(t, err)
		defer res.Body.Close()
		answer, _ := io.ReadAll(res.Body)
		assert.Equal(t, res.StatusCode, http.StatusCreated, "%s: %s", path, answer)
	}
	post("admin/users", `{"username":"robin","email":"robin@example.test","password":"`+password+`"}`)
	post("orgs", `{"username":"garden-club"}`)
	post("user/repos", `{"name":"notes","description":"Plans for the garden","auto_init":true,"readme":"Default"}`)
	post("repos/owner/notes/labels", `{"name":"urgent","color":"#cc3333"}`)
	post("repos/owner/notes/milestones", `{"title":"Spring"}`)
	for _, title := range []string{"Mend the gate", "Order seeds", "Paint the shed", "Clear the pond"} {
		post("repos/owner/notes/issues", `{"title":"`+title+`","body":"Before the weekend."}`)
	}
	post("repos/owner/notes/issues/1/comments", `{"body":"The hinge is loose too."}`)
}
