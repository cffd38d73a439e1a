package replay_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// item is one row of a generated list. Its serial, id and name last; the rest changes.
type item struct {
	serial                      int
	id, name                    string
	status, owner, date, amount string
}

// list is a way to show items, and the items that it shows now.
type list struct {
	layout  string
	columns []string
	// ids is the format of the ids, or "position" or "random" for a column that only looks like one.
	ids      string
	statuses []string
	dates    func(*rand.Rand) string
	// onlySome shows the button only on rows of the first status.
	onlySome bool
	items    []item
	made     int
}

var (
	people = strings.Split("Alice,Bob,Carol,Dave,Eve,Frank,Grace,Heidi,Ivan,Judy,Mallory,Niaj,Olivia,Peggy,Rupert,Sybil,Trent,Victor,Walter,"+
		"Bob Stone,Alice Ray,Eve Adams,Ann,Anna,Ahmed,Zoë,李明", ",")
	statusSets = [][]string{
		{"Paid", "Draft", "Overdue", "Refunded"}, {"Open", "Closed", "In progress", "Blocked", "On hold"},
		{"Active", "Invited", "Suspended"}, {"Escalated", "Snoozed", "Resolved", "Pending"},
	}
	dateStyles = []func(*rand.Rand) string{
		func(r *rand.Rand) string { return fmt.Sprintf("2026-%02d-%02d", 1+r.IntN(12), 1+r.IntN(28)) },
		func(r *rand.Rand) string {
			return fmt.Sprintf("%s %d, 2026", pick(r, []string{"Jan", "May", "Oct"}), 1+r.IntN(28))
		},
		func(r *rand.Rand) string {
			return pick(r, []string{"just now", "yesterday", fmt.Sprint(2+r.IntN(50), " minutes ago"), fmt.Sprint(2+r.IntN(9), " days ago")})
		},
		func(r *rand.Rand) string {
			return fmt.Sprintf("%02d/%02d/2026 %02d:%02d", 1+r.IntN(12), 1+r.IntN(12), r.IntN(24), r.IntN(60))
		},
	}
	headers = map[string]string{"id": "ID", "name": "Name", "status": "Status", "owner": "Manager", "date": "Updated", "amount": "Total"}

	// labelledLayouts say what each column is, so their columns can come in any order.
	labelledLayouts = []string{"table", "grid", "boxes"}
	listLayouts     = append([]string{"bare table", "clickable rows", "spans", "lines", "cards", "bare cards", "linked cards"}, labelledLayouts...)
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func newList(r *rand.Rand) *list {
	l := &list{
		layout: pick(r, listLayouts), statuses: pick(r, statusSets), dates: pick(r, dateStyles), made: r.IntN(900),
		ids: pick(r, []string{"", "", "1%03d", "#%d", "INV-%04d", "position", "random"}),
	}
	l.onlySome = r.IntN(6) == 0 && l.layout != "clickable rows" && l.layout != "linked cards"
	l.columns = []string{"name", "owner"}
	if lasting := strings.Contains(l.ids, "%"); lasting && r.IntN(4) == 0 && !strings.HasSuffix(l.layout, "cards") {
		l.columns = l.columns[1:] // only the id tells the rows apart
	}
	if l.ids != "" {
		l.columns = slices.Insert(l.columns, 0, "id")
	}
	for _, column := range []string{"status", "date", "amount"} {
		if r.IntN(4) > 0 {
			l.columns = slices.Insert(l.columns, 1+r.IntN(len(l.columns)), column)
		}
	}
	if slices.Contains(labelledLayouts, l.layout) && r.IntN(2) == 0 {
		r.Shuffle(len(l.columns), func(i, j int) { l.columns[i], l.columns[j] = l.columns[j], l.columns[i] })
	}
	for range 2 + r.IntN(6) {
		l.add(r, "")
	}
	l.churn(r, 1)
	return l
}

// add appends an item. Namesakes occur only where a lasting id tells them apart.
func (l *list) add(r *rand.Rand, gone string) {
	l.made += 1 + r.IntN(3)
	it := item{serial: l.made, name: pick(r, people)}
	if strings.Contains(l.ids, "%") {
		it.id = fmt.Sprintf(l.ids, l.made)
	}
	for it.id == "" && (it.name == gone || slices.ContainsFunc(l.items, func(other item) bool { return other.name == it.name })) {
		it.name = pick(r, people)
	}
	l.items = append(l.items, it)
}

// churn changes that share of what can change, and fills in what is empty.
func (l *list) churn(r *rand.Rand, share float64) {
	for i := range l.items {
		it := &l.items[i]
		for _, cell := range []struct {
			text  *string
			value string
		}{
			{&it.status, pick(r, l.statuses)}, {&it.owner, pick(r, l.items).name},
			{&it.date, l.dates(r)}, {&it.amount, fmt.Sprintf("$%d.00", 1+r.IntN(20))},
		} {
			if *cell.text == "" || r.Float64() < share {
				*cell.text = cell.value
			}
		}
	}
}

// change shuffles, adds and removes items. Another item then takes over all that
// can change of the recorded one, and is managed by it. It reports whether the
// recorded item can still be acted on.
func (l *list) change(r *rand.Rand, recorded item) (still bool) {
	keep := r.IntN(3) > 0
	l.items = slices.DeleteFunc(l.items, func(it item) bool {
		return it.serial == recorded.serial && !keep || it.serial != recorded.serial && r.IntN(4) == 0
	})
	for range 1 + r.IntN(3) {
		l.add(r, recorded.name)
	}
	l.churn(r, 0.7)
	decoy := &l.items[len(l.items)-1]
	decoy.status, decoy.date, decoy.amount, decoy.owner = recorded.status, recorded.date, recorded.amount, pick(r, []string{recorded.name, recorded.owner})
	r.Shuffle(len(l.items), func(i, j int) { l.items[i], l.items[j] = l.items[j], l.items[i] })
	return slices.ContainsFunc(l.items, func(it item) bool { return it.serial == recorded.serial && l.offers(it) })
}

// identifies reports whether the page shows what each item is known by. Elsewhere a
// replay must fail once anything in the row has changed.
func (l *list) identifies() bool {
	return strings.Contains(l.ids, "%") || slices.Contains(labelledLayouts, l.layout) || l.layout == "cards" || l.layout == "linked cards"
}

func (l *list) offers(it item) bool { return !l.onlySome || it.status == l.statuses[0] }

// html gives each item's control the attribute data-item, which no target uses.
func (l *list) html(r *rand.Rand) string {
	var rows strings.Builder
	for i, it := range l.items {
		switch l.ids {
		case "position":
			it.id = fmt.Sprint(i + 1)
		case "random":
			it.id = fmt.Sprintf("a%011x", r.Int64N(1<<44))
		}
		rows.WriteString(l.row(it))
	}
	var head []string
	for _, column := range l.columns {
		if head = append(head, headers[column]); column == "id" && l.ids == "position" {
			head[len(head)-1] = "#"
		}
	}
	switch l.layout {
	case "table":
		return "<table><thead><tr><th>" + strings.Join(head, "<th>") + "<th></thead><tbody>" + rows.String() + "</table>"
	case "grid":
		return `<div role=grid><div role=row><span role=columnheader>` + strings.Join(head, "</span><span role=columnheader>") + "</span></div>" + rows.String() + "</div>"
	case "bare table", "clickable rows":
		return "<table>" + rows.String() + "</table>"
	case "spans", "lines":
		return "<ul>" + rows.String() + "</ul>"
	}
	return "<div>" + rows.String() + "</div>"
}

func (l *list) row(it item) string {
	values := map[string]string{"id": it.id, "name": it.name, "status": it.status, "owner": it.owner, "date": it.date, "amount": it.amount}
	cells := func(form, nameForm string) (html string) {
		for _, column := range l.columns {
			use := form
			if column == "name" && nameForm != "" {
				use = nameForm
			}
			class := column
			if column == "id" && l.ids == "position" {
				class = "index"
			}
			html += strings.NewReplacer("CLASS", class, "TEXT", values[column]).Replace(use)
		}
		return html
	}
	mark, button := fmt.Sprint("data-item=", it.serial), ""
	if l.offers(it) {
		button = "<button " + mark + ">Delete</button>"
	}
	switch l.layout {
	case "table", "bare table":
		return "<tr>" + cells("<td>TEXT", "") + "<td>" + button
	case "clickable rows":
		return `<tr style="cursor:pointer" ` + mark + ">" + cells("<td>TEXT", "")
	case "grid":
		return "<div role=row>" + cells("<span role=gridcell>TEXT</span>", "") + "<span role=gridcell>" + button + "</span></div>"
	case "spans":
		return "<li>" + cells("<span>TEXT</span> ", "") + button
	case "lines":
		values["owner"] = "managed by " + it.owner
		return "<li>" + strings.TrimSuffix(cells("TEXT · ", ""), "· ") + button
	case "boxes":
		return "<div class=entry>" + cells("<div class=CLASS>TEXT</div>", "") + "<div class=actions>" + button + "</div></div>"
	case "cards":
		return "<div class=card><div>" + cells("<p>TEXT</p>", "<h3>TEXT</h3>") + "</div><div>" + button + "</div></div>"
	case "linked cards":
		return "<a class=card href=# " + mark + ">" + cells("<div>TEXT</div>", "<div><b>TEXT</b></div>") + "</a>"
	}
	return "<div>" + cells("<div>TEXT</div>", "") + button + "</div>"
}
