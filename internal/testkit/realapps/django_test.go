//go:build realapps

package realapps

import (
	"maps"
	"testing"

	"github.com/humanishtest/humanish/labs"
)

// djangoAdmin returns the shop's admin on a release of Django, and its prepared folder.
// It shows only the models that are named, if any are.
func djangoAdmin(t *testing.T, release, models string) (app, string) {
	env := pip(t, "django", release)
	env["MODELS"] = models
	return djangoProject(t, env, signIn("/admin/", "Username", "owner", "Log in"))
}

// djangoProject serves the project whose settings and seed modules env leads to.
func djangoProject(t *testing.T, env map[string]string, setUp []labs.Action) (app, string) {
	prepared := t.TempDir()
	env["DJANGO_SETTINGS_MODULE"], env["DATA"] = "settings", "{{DIR}}"
	seeding := maps.Clone(env)
	seeding["DATA"], seeding["PASSWORD"] = prepared, password
	run(t, seeding, "python3", "-m", "seed")
	return app{setUp: setUp, subject: labs.Command{
		Args: []string{"python3", "-m", "django", "runserver", "--noreload", "--insecure", "127.0.0.1:{{PORT}}"}, Env: env, Prepare: copyOf(prepared),
	}}, prepared
}

func djangoApp(t *testing.T) app {
	a, prepared := djangoAdmin(t, "django==5.2.20", "")
	a.items = []item{
		{Name: "publisher", Table: "shop_publisher", Columns: "code name website"},
		{Name: "author", Table: "shop_author", Columns: "name email born biography active"},
		{Name: "tag", Table: "shop_tag", Columns: "name slug"},
		{Name: "book", Table: "shop_book", Columns: "title author_id publisher_id price binding published in_stock extract"},
		{Name: "chapter", Can: "made edited", Table: "shop_chapter", Columns: "title first_page last_page"}, // they are deleted with their book too
		{Name: "order", Table: "shop_order", Columns: "customer book_id quantity status placed details"},
		{Name: "user", Table: "auth_user", Columns: "username first_name last_name email is_staff is_active is_superuser"},
		{Name: "group", Table: "auth_group", Columns: "name"},
	}
	a.changes = triggers(t, prepared, "db.sqlite3", a.items)
	a.menu = []string{"/admin/password_change/"}
	for _, model := range []string{"shop/publisher", "shop/author", "shop/tag", "shop/book", "shop/order", "auth/user", "auth/group"} {
		a.menu = append(a.menu, "/admin/"+model+"/", "/admin/"+model+"/add/")
	}
	return a
}
