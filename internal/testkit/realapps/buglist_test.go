//go:build realapps

package realapps

import (
	"path/filepath"
	"testing"

	"github.com/humanishtest/humanish/labs"
)

func djangoWith(models string) func(*testing.T, string) app {
	return func(t *testing.T, version string) app {
		a, _ := djangoAdmin(t, "django=="+version, models)
		return a
	}
}

// onStock returns an app that python3 serves with these arguments, on a database of stock.
func onStock(name string, needs []string, args ...string) func(*testing.T, string) app {
	return func(t *testing.T, version string) app {
		prepared := t.TempDir()
		run(t, nil, "python3", testdata("tables/stock.py"), filepath.Join(prepared, "stock.db"))
		return app{subject: labs.Command{
			Args: append([]string{"python3", "-m"}, args...), Env: pip(t, "tables", name+"=="+version, needs...), Prepare: copyOf(prepared),
		}}
	}
}

func sqlAdmin(starlette string) func(*testing.T, string) app {
	return onStock("sqladmin", []string{"starlette==" + starlette, "sqlalchemy==2.0.36", "uvicorn==0.32.1"}, "stock_admin", "{{DIR}}/stock.db", "{{PORT}}")
}

var (
	sqliteWeb = onStock("sqlite-web", []string{"flask==3.1.0", "peewee==3.18.3"}, "sqlite_web", "--no-browser", "-H", "127.0.0.1", "-p", "{{PORT}}", "{{DIR}}/stock.db")
	datasette = onStock("datasette", []string{"setuptools==75.6.0"}, "datasette", "serve", "-h", "127.0.0.1", "-p", "{{PORT}}", "--setting", "default_page_size", "10", "{{DIR}}/stock.db")

	crash      = []labs.SignalKind{labs.SignalServerError}
	lost       = []labs.SignalKind{labs.SignalNotSaved, labs.SignalLostInput}
	errorPage  = []labs.SignalKind{labs.SignalBrokenLink, labs.SignalSilentFailure, labs.SignalWrongList}
	shows      = labs.TextIncludes
	django500  = shows("Server Error (500)")
	saveButton = labs.CSS("[name=_save]")
)

const (
	djangoTicket = "https://code.djangoproject.com/ticket/"
	sqlAdminRepo = "https://github.com/smithyhq/sqladmin/"
)

var bugs = []bug{
	{
		name: "django-search", what: "A search with an unbalanced quote is a 500", source: djangoTicket + "32649", on: djangoWith("author"),
		steps:  labs.Script(labs.Visit("/admin/shop/author/"), labs.Fill(labs.CSS("#searchbar"), `'Tis`), labs.Press("Enter")),
		broken: release{"3.2", django500}, fixed: release{"3.2.1", shows("0 results")},
		kinds: crash, about: "search|q=|/author/",
	},
	{
		name: "django-delete", what: "Deleting from a list filtered by a many-to-many field is a 500", source: djangoTicket + "32682", on: djangoWith("book author"),
		steps: labs.Script(
			labs.Visit("/admin/shop/book/"), labs.Click(labs.Link("Nature")), labs.Check(labs.CSS("#action-toggle")),
			labs.Select(labs.CSS("[name=action]"), "Delete selected books"), labs.Click(labs.Button("Go")), labs.Click(labs.CSS("#content [type=submit]")),
		),
		broken: release{"3.2", django500}, fixed: release{"3.2.1", shows("Successfully deleted")},
		kinds: crash, about: `POST /admin/shop/book/(\?|\s|$)`,
	},
	{
		name: "django-json", what: "A JSON field comes back with its accents as escapes", source: djangoTicket + "32080", on: djangoWith("order book author"),
		steps: labs.Script(
			labs.Visit("/admin/shop/order/24/change/"), labs.Fill(labs.Field("Details"), `{"city": "Tromsø"}`), labs.Click(saveButton),
		),
		broken: release{"3.1.2", shows(`Troms\u00f8`)}, fixed: release{"3.1.3", shows("Tromsø")},
		kinds: append(lost, labs.SignalBrokenText), about: `\\u[0-9a-f]{4}`,
	},
	{
		name: "django-inline", what: "An invalid row of an inline with a read-only field is a 500", source: djangoTicket + "33547", on: djangoWith("book author"),
		steps:  labs.Script(labs.Visit("/admin/shop/book/1/change/"), labs.Fill(labs.CSS("#id_chapter_set-0-first_page"), "90"), labs.Click(saveButton)),
		broken: release{"4.0.2", django500}, fixed: release{"4.0.3", shows("The last page cannot come before the first.")},
		kinds: crash, about: "/book/.*(add|change)",
	},
	{
		name: "django-continue", what: `"Save and continue editing" leaves the form of a new item`, source: djangoTicket + "33893", on: djangoWith("tag"),
		steps:  labs.Script(labs.Visit("/admin/shop/tag/add/"), labs.Fill(labs.Field("Name"), "Poetry"), labs.Fill(labs.Field("Slug"), "poetry"), labs.Click(labs.Button("Save and continue editing"))),
		broken: release{"4.1", shows("Select tag to change")}, fixed: release{"4.1.1", shows("You may edit it again below.")},
		kinds: []labs.SignalKind{labs.SignalWrongEffect, labs.SignalDeadControl}, about: "continue editing|add another",
	},
	{
		name: "django-filter", what: "The list's own filter by publisher is a 400", source: djangoTicket + "35020", on: djangoWith("book author"),
		steps:  labs.Script(labs.Visit("/admin/shop/book/"), labs.Click(labs.Link("Lantern Press"))),
		broken: release{"5.0", shows("Bad Request (400)")}, fixed: release{"5.0.1", shows("8 results")},
		kinds: errorPage, about: "publisher| Press",
	},
	{
		name: "django-enter", what: "Enter in a form with a two-list chooser does not save", source: djangoTicket + "36423", on: djangoWith("book author"),
		steps:  labs.Script(labs.Visit("/admin/shop/book/1/change/"), labs.Fill(labs.Field("Title"), "Spring Rivers"), labs.Press("Enter"), labs.Visit("/admin/shop/book/1/change/")),
		broken: release{"5.2.1", shows("Winter Rivers")}, fixed: release{"5.2.2", shows("Spring Rivers")},
		kinds: []labs.SignalKind{labs.SignalWrongEffect, labs.SignalDeadControl, labs.SignalNotSaved}, about: `\bEnter\b`,
	},
	{
		name: "sqladmin-size-lost", what: "Deleting a row resets the list's page size", source: sqlAdminRepo + "issues/715", on: sqlAdmin("0.37.2"),
		steps: labs.Script(
			labs.Visit("/admin/item/list?pageSize=25"), labs.Click(labs.CSS(`a[data-pk="3"]`)), labs.Click(labs.CSS("#modal-delete-button")),
		),
		broken: release{"0.16.1", shows("1 to 10 of 23")}, fixed: release{"0.17.0", shows("1 to 23 of 23")},
		kinds: []labs.SignalKind{labs.SignalWrongList, labs.SignalWrongEffect}, about: "delet.*(size|rows|search|sort|filter)",
	},
	{
		name: "sqladmin-last-page", what: "A larger page size, chosen on a later page, is an error page", source: sqlAdminRepo + "issues/781", on: sqlAdmin("0.37.2"),
		steps:  labs.Script(labs.Visit("/admin/item/list?page=2"), labs.Click(labs.CSS(".card-footer .dropdown-toggle")), labs.Click(labs.Link("25 / Page"))),
		broken: release{"0.18.0", shows("Invalid page")}, fixed: release{"0.19.0", shows("1 to 24 of 24")},
		kinds: errorPage, about: "pageSize|/ Page",
	},
	{
		name: "sqladmin-count", what: "A filtered list gives the count and pages of the whole", source: sqlAdminRepo + "pull/954", on: sqlAdmin("0.37.2"),
		steps:  labs.Script(labs.Visit("/admin/item/list"), labs.Click(labs.Link("No"))),
		broken: release{"0.21.0", labs.AllOf(labs.URLIncludes("active=false"), shows("of 24 items"))}, fixed: release{"0.22.0", shows("of 6 items")},
		kinds: []labs.SignalKind{labs.SignalWrongList}, about: "count|pages?|total|items",
	},
	{
		name: "sqladmin-data", what: `A column named "data" is not saved if it was empty`, source: sqlAdminRepo + "issues/841", on: sqlAdmin("0.50.0"),
		steps: labs.Script(
			labs.Visit("/admin/item/edit/1"), labs.Fill(labs.CSS("[name^=data]"), "Chipped"), labs.Click(labs.Button("Save")), labs.Visit("/admin/item/details/1"),
		),
		broken: release{"0.24.0", shows("data Go Back")}, fixed: release{"0.25.0", shows("Chipped")},
		kinds: lost, about: `\bdata`,
	},
	{
		name: "sqlite-web-labels", what: "The edit form labels its fields with other columns' names", source: "https://github.com/coleifer/sqlite-web/issues/204", on: sqliteWeb,
		steps: labs.Script(
			labs.Visit("/item/content/"), labs.Click(labs.Link("Edit").In("Red mug")), labs.Check(labs.CSS("#toggle-checkboxes")),
			labs.Fill(labs.Field("name"), "Teapot"), labs.Click(labs.Button("Update")),
		),
		broken: release{"0.6.8", shows("not a number")}, fixed: release{"0.7.0", shows("Successfully updated")},
		kinds: append(lost, labs.SignalWrongEffect), about: "update",
	},
	{
		name: "datasette-sort", what: "Hiding the column that a table is sorted by is a 500", source: "https://github.com/simonw/datasette/issues/1773", on: datasette,
		steps: labs.Script(
			labs.Visit("/stock/item?_sort=price"), labs.Click(labs.CSS("th.col-price svg")), labs.Click(labs.Link("Hide this column")),
		),
		broken: release{"0.61.1", shows("No item with that key")}, fixed: release{"0.62", labs.AllOf(labs.URLIncludes("_nocol=price"), shows("24 rows"))},
		kinds: crash, about: "_nocol|hide",
	},
}
