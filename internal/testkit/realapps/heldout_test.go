//go:build realapps

package realapps

import "testing"

// TestHeldOutApp is for measuring only. An explorer that was tuned on it would make it worthless.
func TestHeldOutApp(t *testing.T) {
	env := pip(t, "heldout", "wagtail==7.4.5", "django==5.2.20")
	a, prepared := djangoProject(t, env, signIn("/admin/", "Username", "owner", "Sign in"))
	a.items = []item{
		{Name: "page", Table: "wagtailcore_page", Columns: "draft_title slug"},
		{Name: "snippet", Table: "pages_notice", Columns: "text urgent"},
		{Name: "image", Table: "wagtailimages_image", Columns: "title description"},
		{Name: "document", Table: "wagtaildocs_document", Columns: "title"},
		{Name: "user", Table: "auth_user", Columns: "username first_name last_name email"},
		{Name: "group", Table: "auth_group", Columns: "name"},
		{Name: "site", Table: "wagtailcore_site", Columns: "hostname port site_name"},
		{Name: "collection", Table: "wagtailcore_collection", Columns: "name"},
		{Name: "redirect", Table: "wagtailredirects_redirect", Columns: "old_path redirect_link is_permanent"},
		{Name: "workflow", Can: "made edited", Table: "wagtailcore_workflow", Columns: "name active"},
	}
	a.changes = triggers(t, prepared, "db.sqlite3", a.items)
	for _, page := range []string{
		`pages(/\d+)?`, "images", "documents", "snippets", "account", "users", "groups", "sites", "collections", "redirects", "workflows/list", "workflows/tasks/index",
		"reports/locked", "reports/workflow", "reports/workflow_tasks", "reports/site-history", "reports/aging-pages", "reports/page-types-usage",
	} {
		a.menu = append(a.menu, "/admin/"+page+"/")
	}
	measure(t, "held-out", a)
}
