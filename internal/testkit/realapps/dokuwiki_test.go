//go:build realapps

package realapps

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// dokuWiki serves Debian's package, with settings and data of its own.
func dokuWiki(t *testing.T) app {
	const code = "/usr/share/dokuwiki"
	if _, err := os.Stat(code); err != nil {
		testenv.Lack(t, "Debian's packages dokuwiki and php-cli")
	}
	prepared := t.TempDir()
	assert.NilError(t, os.CopyFS(prepared, os.DirFS(testdata("dokuwiki"))))
	for folder := range strings.FieldsSeq("attic cache index locks log media media_attic media_meta meta tmp") {
		assert.NilError(t, os.Mkdir(filepath.Join(prepared, "data", folder), 0o700))
	}
	hash := run(t, map[string]string{"PASSWORD": password}, "php", "-r", `echo password_hash(getenv("PASSWORD"), PASSWORD_BCRYPT, ["cost" => 4]);`)
	users := "# <?php exit()?>\nowner:" + hash + ":Owner:owner@example.test:admin,user\nrobin:" + hash + ":Robin:robin@example.test:user\n"
	assert.NilError(t, os.WriteFile(filepath.Join(prepared, "conf", "users.auth.php"), []byte(users), 0o600))
	assert.NilError(t, os.WriteFile(filepath.Join(prepared, "journal"), nil, 0o600))

	return app{
		subject: labs.Command{
			Args: []string{
				"php", "-S", "127.0.0.1:{{PORT}}", "-t", code, "-d", "auto_prepend_file={{DIR}}/prepend.php", "-d", "session.save_path={{DIR}}/data/tmp",
				"-d", "sendmail_path=/bin/true", "-d", "allow_url_fopen=0", "-d", "disable_functions=fsockopen,stream_socket_client",
			},
			Env: map[string]string{"DATA": "{{DIR}}"}, Prepare: copyOf(prepared),
		},
		setUp: signIn("/doku.php?id=start&do=login", "Username", "owner", "Log In"),
		avoid: []string{"extension", "popularity"},
		items: []item{{Name: "page"}, {Name: "media file"}, {Name: "user"}, {Name: "access rule"}, {Name: "settings", Can: "edited"}},
		changes: func(_ context.Context, dir string) ([]byte, error) {
			return os.ReadFile(filepath.Join(dir, "journal"))
		},
		menu: []string{
			"do=recent", "do=media", "do=index", "do=profile", "do=edit", "do=revisions", "do=backlink", "do=admin",
			"page=usermanager", "page=acl", "page=config", "page=logviewer", "page=styling", "page=revert",
		},
	}
}
