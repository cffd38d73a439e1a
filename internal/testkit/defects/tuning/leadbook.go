package tuning

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// leadbook is a wholesaler's CRM: a paged table with bulk actions, and a phone number that htmx edits in place.
var leadbook = defects.App{Name: "leadbook", New: leadbookNew, Defects: []defects.Defect{
	{
		Switch: "inlineDropsEmails", Report: "https://github.com/SuiteCRM/SuiteCRM/issues/7219",
		What:  "Editing the phone in place drops every email address after the second, which shows on the next load.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved, labs.SignalStaleView, labs.SignalLostInput}, Names: "phone|email|@",
		Steps: steps{
			labs.Click(labs.Link("Harbour Deli")), labs.Click(labs.Button("Change phone")), labs.Fill(labs.Field("Phone"), "555 0199"), labs.Click(labs.Button("Save phone")),
			labs.WaitFor(labs.Button("Change phone")), labs.Visit("/leads/1"),
		},
		Wrong: labs.Not(labs.TextIncludes("accounts@harbour.example")),
	},
	{
		Switch: "deletesTen", Report: "https://github.com/oroinc/crm/issues/37",
		What:  "With a larger page and all its rows selected, only the first ten are deleted.",
		Kinds: kinds{labs.SignalWrongEffect, labs.SignalWrongList, labs.SignalNotSaved, labs.SignalSilentFailure}, Names: "delete|select",
		Steps: steps{
			labs.Click(labs.Link("Show 50 per page")), labs.WaitFor(labs.Link("Show 10 per page")), labs.Check(labs.Field("Select all on this page")),
			labs.Click(labs.Button("Delete selected")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("were deleted")),
		},
		Wrong: labs.Visible(labs.Link("Anchor Inn")),
	},
	{
		Switch: "pagerDropsSort", Report: "https://github.com/web2py/web2py/issues/2441",
		What:  "The next page of a sorted list is in the order of entry, so some rows repeat and others never show.",
		Kinds: kinds{labs.SignalWrongList}, Names: "next|previous|page|company|town|sort",
		Steps: steps{labs.Click(labs.Link("Company")), labs.WaitUntil(labs.URLIncludes("sort=company")), labs.Click(labs.Link("Next")), labs.WaitFor(labs.Link("Previous"))},
		Wrong: labs.Visible(labs.Link("Anchor Inn")),
	},
	{
		Switch: "dropOverwritesNotes", Report: "https://github.com/SORMAS-Foundation/SORMAS-Project/issues/5763",
		What:  "Setting a lead to Dropped replaces its notes with a line of the system's.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: "notes|dropped|follow-up|stage",
		Steps: steps{
			labs.Click(labs.Link("Harbour Deli")), labs.Click(labs.Link("Edit lead")), labs.Select(labs.Field("Stage"), "Dropped"), labs.Click(labs.Button("Save lead")),
			labs.WaitFor(labs.Link("Edit lead")),
		},
		Wrong: labs.Not(labs.TextIncludes("Asked for the price list")),
	},
}}

type leadbookLead struct {
	ID, Company, Town, Stage, Phone, Notes string
	Emails                                 []string
}

func leadbookNew(on defects.Switches) http.Handler {
	s, stages, notice := defects.NewSite(files, "leadbook.html", on), []string{"New", "Contacted", "Won", "Dropped"}, ""
	var leads []*leadbookLead
	for i, name := range strings.Split("Harbour Deli,Willow Cafe,Quay Bistro,Mill Bakery,Orchard Hotel,Terrace Grill,Copper Kettle,Ridge Hostel,Station Buffet,Lantern Bar,Garden Rooms,Anchor Inn,Dune Kiosk,Ferry Canteen", ",") {
		domain := "@" + strings.ToLower(strings.Fields(name)[0]) + ".example"
		leads = append(leads, &leadbookLead{
			strconv.Itoa(i + 1), name, []string{"Leeds", "York", "Bath", "Hull", "Derby"}[i%5], stages[i%3], "555 01" + strconv.Itoa(20+i),
			[]string{"Asked for the price list.", "Call after the lunch service."}[i%2], []string{"hello" + domain, "orders" + domain, "accounts" + domain}[:3-i%3],
		})
	}
	last := len(leads)
	s.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		size, sort := 10, r.FormValue("sort")
		if r.FormValue("size") == "50" {
			size = 50
		}
		if r.Method == http.MethodPost {
			ids := r.PostForm["id"]
			if on["deletesTen"] {
				ids = ids[:min(10, len(ids))]
			}
			leads, notice = slices.DeleteFunc(leads, func(l *leadbookLead) bool { return slices.Contains(ids, l.ID) }), "The selected leads were deleted."
			http.Redirect(w, r, r.URL.RequestURI(), http.StatusSeeOther)
			return
		}
		list, pages := slices.Clone(leads), max(1, (len(leads)+size-1)/size)
		slices.SortStableFunc(list, func(a, b *leadbookLead) int {
			key := func(l *leadbookLead) string {
				return strings.ToLower(map[string]string{"company": l.Company, "town": l.Town}[sort])
			}
			return cmp.Compare(key(a), key(b))
		})
		page, _ := strconv.Atoi(r.FormValue("page"))
		page = min(max(page, 1), pages)
		s.Render(w, http.StatusOK, "list", defects.Row{
			"Leads": list[(page-1)*size : min(page*size, len(list))], "Total": len(list), "Sort": sort, "Size": size,
			"Page": page, "Pages": pages, "Before": page - 1, "After": page + 1, "Notice": notice,
		})
		notice = ""
	})
	withLead := func(pattern string, serve func(http.ResponseWriter, *http.Request, *leadbookLead)) {
		s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if i := slices.IndexFunc(leads, func(l *leadbookLead) bool { return l.ID == r.PathValue("id") }); i >= 0 {
				serve(w, r, leads[i])
				return
			}
			s.Render(w, http.StatusOK, "gone", nil)
		})
	}
	edit := func(w http.ResponseWriter, r *http.Request, l *leadbookLead) {
		field := func(name string) string { return strings.TrimSpace(r.FormValue(name)) }
		next, problem := leadbookLead{l.ID, field("company"), field("town"), field("stage"), l.Phone, field("notes"), r.PostForm["email"]}, ""
		next.Emails = slices.DeleteFunc(next.Emails, func(e string) bool { return e == "" })
		switch {
		case r.Method == http.MethodGet:
			next = *l
		case next.Company == "":
			problem = "Enter the company's name."
		default:
			if next.Stage == "Dropped" && l.Stage != "Dropped" && on["dropOverwritesNotes"] {
				next.Notes = "Follow-up ended by the system."
			}
			if l.ID == "" {
				last++
				next.ID, leads = strconv.Itoa(last), append(leads, l)
			}
			*l = next
			http.Redirect(w, r, "/leads/"+l.ID, http.StatusSeeOther)
			return
		}
		emails := make([]string, 3)
		copy(emails, next.Emails)
		s.Render(w, http.StatusOK, "edit", defects.Row{"L": next, "Emails": emails, "Labels": []string{"Email", "Second email", "Third email"}, "Stages": stages, "Problem": problem})
	}
	s.HandleFunc("/new", func(w http.ResponseWriter, r *http.Request) { edit(w, r, &leadbookLead{}) })
	withLead("/leads/{id}/edit", edit)
	withLead("GET /leads/{id}", func(w http.ResponseWriter, _ *http.Request, l *leadbookLead) { s.Render(w, http.StatusOK, "lead", l) })
	withLead("/leads/{id}/phone", func(w http.ResponseWriter, r *http.Request, l *leadbookLead) {
		if r.Method == http.MethodPost {
			if l.Phone = strings.TrimSpace(r.FormValue("phone")); on["inlineDropsEmails"] {
				l.Emails = l.Emails[:min(2, len(l.Emails))]
			}
		}
		s.Render(w, http.StatusOK, cmp.Or(map[string]string{"edit": "phoneForm"}[r.FormValue("mode")], "phone"), l)
	})
	return s
}
