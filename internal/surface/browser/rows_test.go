package browser_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/labs"
)

// it marks the control that is recorded, and the one that a replay must reach.
const it = ` data-it onclick="say('hit')" `

func tableOf(rows ...string) string {
	return "<table><tr><td>" + strings.ReplaceAll(strings.Join(rows, "<tr><td>"), "|", "<td>") + "</table>"
}

func month(firstWeekday int) string {
	page := `<div role=grid><div role=row>` + strings.Repeat(`<span role=gridcell></span>`, firstWeekday)
	for day := 1; day <= 31; day++ {
		page += fmt.Sprintf(`<button role=gridcell %s>%d</button>`, map[bool]string{true: it}[day == 15], day)
		if (day+firstWeekday)%7 == 0 {
			page += `</div><div role=row>`
		}
	}
	return page + `</div></div>`
}

var _ = inShell("A recorded target", func() {
	It("finds its control on a page that has changed, and no other", func() {
		const other, this = `<button>Delete</button>`, `<button` + it + `>Delete</button>`
		v := openPage("")
		for _, c := range []struct{ recorded, same, gone string }{
			{tableOf("1001|Paid|"+other, "1002|Draft|"+this), tableOf("1001|Draft|"+other, "1002|Paid|"+this), tableOf("1001|Draft|" + other)},
			{tableOf("Alice|Carol|"+other, "Bob|Dave|"+this), tableOf("Bob|Dave|"+this, "Alice|Bob|"+other), tableOf("Dave|Bob|"+other, "Bob|Eve|"+other)},
			// A word that may be a status, and rows that have no more than one, are known by all that they show.
			{tableOf("Lead|$10|"+this, "Gewonnen|$25|"+other), tableOf("Lead|$99|"+other, "Lead|$10|"+this), tableOf("Gewonnen|$25|"+other, "Lead|$99|"+other)},
			{tableOf("Draft|01.03.2026|$5|" + this), tableOf("Draft|01.03.2026|$6|"+other, "Draft|01.03.2026|$5|"+this), tableOf("Draft|01.03.2026|$6|" + other)},
			{"<ul><li>Utkast <i>2 mars</i>" + this + "</ul>", "<ul><li>Utkast <i>9 mai</i>" + other + "<li>Utkast <i>2 mars</i>" + this, "<ul><li>Utkast <i>9 mai</i>" + other},
			{"<li>Utkast (3) " + this + "<li>Betalt (4) " + other, "<li>Betalt (3) " + other + "<li>Utkast (3) " + this, "<li>Utkast (9) " + other},
			{tableOf("Alice|Carol", "<u"+it+">Bob</u>|Dave"), tableOf("Alice|<u>Bob</u>", "<u"+it+">Bob</u>|Dave"), tableOf("Alice|<u>Bob</u>", "Eve|Dave")},
			{tableOf("Bob|Dave|" + this), "<ul><li><b>Bob</b> <i>Dave</i> " + this + "</ul>", "<ul><li><b>Alice</b> <i>Bob</i> " + other + "</ul>"},
			{month(1), month(0), `<p>No days</p>`},
			{`<a href=#` + it + `>Roof <time>2 minutes ago</time></a>`, `<a href=#` + it + `>Roof <time>yesterday</time></a>`, `<a href=#>Roof tiles <time>now</time></a>`},
			{`<button` + it + `>Saved at 10:42</button>`, `<button` + it + `>Saved at 9:07 PM</button>`, `<button>Saved at work</button>`},
			{`<button` + it + `>Book 09:15</button>`, `<button>Book 08:00</button><button` + it + `>Book 09:15</button>`, `<button>Book 10:30</button>`},
			{`<html lang=de><a href=#` + it + `>Dach vor 2 Minuten</a>`, `<html lang=de><a href=#` + it + `>Dach vor 1 Tag</a>`, `<html lang=de><a href=#>Dach vor Ort</a>`},
		} {
			v.show(c.recorded)
			recorded := v.identify(v.pixelOf(labs.CSS("[data-it]")))
			v.show(c.same)
			v.do(recorded)
			Expect(v.text()).To(HaveSuffix("hit"), "%#v", recorded.Target)
			v.show(c.gone)
			Expect(v.refusal(recorded)).To(ContainSubstring("is not on the page"))
		}
	})

	It("is refused among more look-alikes than the stated limit", func() {
		v := openPage(strings.Repeat(`<p><a href=#>x</a>`, 25_000) + `<div>Last <a href=#>x</a></div>`)
		Expect(v.refusal(labs.Click(labs.Link("x").In("Last")))).To(ContainSubstring("a row can be named among at most 25000"))
	})

	It("is the row itself if that was asked for, and leaves out the id of what was just made", func() {
		rows := func(titles ...string) (page string) {
			for i, title := range titles {
				page += fmt.Sprintf(`<tr class=row tabindex=0 onclick="say('opened %s')"><td>#%d<td><a>%[1]s</a><td>Open`, title, 20-i)
			}
			return `<input aria-label=Title><table>` + page + `</table>`
		}
		v := openPage(rows("Beta", "Alpha"))
		v.identify(labs.Fill(labs.Field("Title"), "Beta"))
		v.do(labs.Press("Tab"), labs.Press("Tab"))
		recorded := v.identify(labs.Press("Enter"))
		Expect(recorded.Target).To(Equal(labs.Target{Role: "row", Within: "Beta", Column: "2"}))
		v.show(rows("Gamma", "Beta", "Alpha"))
		v.do(labs.Click(recorded.Target))
		v.sees("opened Beta")
	})
})
