package browser_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/labs"
)

// layout is a way to write a list. In row, NAME and BUTTON stand for its parts.
type layout struct{ list, row, column string }

// page returns the list of names, of which one that ends in "-" has lost its button.
func (l layout) page(names ...string) string {
	var rows strings.Builder
	for _, name := range names {
		name, soldOut := strings.CutSuffix(name, "-")
		button := fmt.Sprintf(`<button onclick="say('took', '%s.')">Add</button>`, name)
		if soldOut {
			button = `<em>Sold out</em>`
		}
		rows.WriteString(strings.NewReplacer("NAME", name, "BUTTON", button).Replace(l.row))
	}
	return strings.Replace(l.list, "ROWS", rows.String(), 1)
}

var layouts = map[string]layout{
	"a list":                  {`<ul>ROWS</ul>`, `<li>NAME BUTTON</li>`, "li"},
	"a list of links":         {`<ul>ROWS</ul>`, `<li><a href=#>NAME</a> <span>$12</span> BUTTON</li>`, "a"},
	"a table":                 {`<table><tr><th>Item<th>Stock<th></tr>ROWS</table>`, `<tr><td>NAME<td>In stock<td><div>BUTTON</div>`, "Item"},
	"cards":                   {`<h1>Shop</h1><div>ROWS</div>`, `<div><div><small>New</small><h3>NAME</h3></div><div><span>In stock</span>BUTTON</div></div>`, ""},
	"boxes with no semantics": {`<div>ROWS</div>`, `<div class=row><span class=name>NAME</span> <span>$12</span> BUTTON</div>`, "span"},
	"headings with no boxes":  {`<main>ROWS</main>`, `<h2>NAME</h2><p>Stoneware</p>BUTTON`, ""},
	"lines":                   {`<div>ROWS</div>`, `NAME BUTTON<br>`, ""},
}

var _ = inBoth("A target", func() {
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		It("hits its own row or none, in "+name, func() {
			l := layouts[name]
			v := openPage(l.page("Red mug", "Blue mug XL", "Blue mug", "Green mug", "Dark Blue mug"))
			written := labs.Click(labs.Button("Add").In("Blue mug"))
			recorded := v.identify(v.pixelOf(written.Target))
			Expect(recorded).To(Equal(labs.Click(labs.Target{Role: "button", Name: "Add", Within: "Blue mug", Column: l.column, Exact: true})))

			released := labs.Click(labs.Target{Role: "button", Name: "Add", Within: "Blue mug", Exact: true}) // as the first release wrote it

			const banner = `<div><b>Blue mug</b></div><p>The <a href=#>Blue mug</a> is on offer</p>`
			for _, page := range []string{
				banner + `<div><div>` + l.page("Blue mug", "Green mug", "Blue mug XL", "Red mug") + `</div></div>`,
				l.page("Red mug-", "Blue mug"),
			} {
				v.show(page)
				v.do(written, recorded, released)
				Expect(v.text()).To(HaveSuffix("took Blue mug.\ntook Blue mug.\ntook Blue mug."), page)
			}
			for _, page := range []string{
				banner + l.page("Red mug"), l.page("Blue mug XL"), l.page("Dark Blue mug", "Red mug"),
				l.page("Blue mug-", "Red mug"), l.page("Red mug", "Blue mug-"), l.page("Red mug", "Blue mug-", "Green mug"),
			} {
				v.show(page)
				for _, a := range []labs.Action{written, recorded, released} {
					Expect(v.refusal(a)).To(HavePrefix(`button "Add" in "Blue mug" is not on the page; the nearest are: button "Add"`), page)
				}
			}
		})
	}

	It("survives a change from one layout to any other", func() {
		v := openPage("")
		for _, l := range layouts {
			v.show(l.page("Item 10", "Item 1", "Item 11"))
			v.do(labs.Click(labs.Target{Role: "button", Name: "Add", Within: "Item 1", Exact: true}))
			Expect(v.text()).To(HaveSuffix("took Item 1."))
		}
	})

	It("takes part of a line or a section when written, but not when recorded", func() {
		v := openPage(`<section><h2>Cart</h2><ul><li>Blue mug, large – $12 <button onclick="say('cart')">Remove</button></ul></section>
			<section><h2>Saved</h2><ul><li><h3>Teapot</h3><div>Goes with</div><a href=#>Bowl</a><button>Remove</button></ul></section>`)
		v.do(labs.Click(labs.Button("Remove").In("Blue mug")), labs.Click(labs.Button("Remove").In("Cart")))
		v.sees("cart\ncart")
		for _, t := range []labs.Target{{Within: "Blue mug", Exact: true}, {Within: "Cart", Exact: true}, {Within: "Bowl"}, {Within: "Blue"}} {
			t.Role, t.Name = "button", "Remove"
			Expect(v.refusal(labs.Click(t))).To(ContainSubstring("is not on the page"))
		}
	})

	It("explains a miss and an ambiguity", func() {
		v := openPage(layouts["cards"].page("Red mug", "Blue mug") + `<button>Place your order</button><a href=#>Place order</a>
			<label>E-mail *<input></label><input placeholder=Search>`)
		Expect(v.refusal(click("Add"))).To(Equal(`button "Add" is ambiguous, since 2 controls match: button "Add" in "Red mug", button "Add" in "Blue mug"`))
		Expect(v.refusal(click("Place order"))).To(HavePrefix(`button "Place order" is not on the page; the nearest are: button "Place your order", link "Place order"`))
		Expect(v.refusal(labs.Fill(labs.Field("Email"), "x"))).To(ContainSubstring(`the nearest are: textbox "E-mail *"`))
		Expect(v.refusal(labs.WaitFor(labs.Text("Blue cup")))).To(ContainSubstring(`the nearest are: heading "Blue mug"`))
		Expect(v.refusal(labs.Click(labs.CSS("a[")))).To(Equal(`"a[" is not a CSS selector`))
		Expect(v.refusal(labs.Fill(labs.Link("Place order"), "x"))).To(Equal(`link "Place order" does not take text`))
		Expect(v.refusal(labs.Action{Kind: "juggle"})).To(Equal(`a browser has no action "juggle"`))
		v.do(labs.Fill(labs.Field("E-mail"), "x"), labs.Fill(labs.Field("Search"), "y"))
	})

	It("is waited for, and is the dialog's own while one is modal", func() {
		v := openPage(`<style>button::before {content: "★ "} button {text-transform: uppercase}</style>
			<button onclick="setTimeout(() => box.showModal(), 800)">Delete</button><button>Other</button>
			<dialog id=box aria-label=Confirm><p>Really, for good?</p><button onclick="box.close(); say('deleted')">Delete</button></dialog>`)
		v.do(click("Delete"), labs.WaitFor(labs.Text("for good")))
		Expect(v.refusal(click("Other"))).To(Equal(`button "Other" is covered by dialog "Confirm"`))
		named := v.identify(click("Delete"))
		Expect(named.Target.String()).To(Equal(`button "Delete" under "Confirm"`))
		v.do(named)
		v.sees("deleted")
		Expect(v.refusal(named)).To(ContainSubstring("is not on the page"))
	})
})

var _ = inBoth("Identify", func() {
	It("says no more and no less than tells a control apart", func() {
		v := openPage(`<body onclick="say('hit', event.target.closest('[data-is]')?.dataset.is)">
			<nav><ul><li><a href=#a data-is=1>Help</a><li><a href=#b data-is=2><b>Docs</b></a></ul></nav>
			<main><h1>Account</h1><a href=#a data-is=3>Help</a>
			<h2>Cart</h2><ul><li><b>Mug</b> <button data-is=4>Remove</button></ul>
			<h2>Saved</h2><ul><li><b>Mug</b> <button data-is=5>Remove</button></ul>
			<table><tr><td>09:15<td>Yoga<td>Monday<td><button data-is=6>Book</button><tr><td>09:15<td>Yoga<td>Friday<td><button>Book</button></table>
			<ul><li><span>Only line</span> <span>$3</span> <button data-is=7>Edit</button></ul>
			<label data-is=8><input type=checkbox> Agree</label> <span style="cursor:pointer" data-is=9>Show more</span>
			<div><button>+</button><button data-is=10>+</button></div></main>`)
		for i, want := range []string{
			`{"role":"link","name":"Help","section":"navigation"}`,
			`{"role":"link","name":"Docs"}`,
			`{"role":"link","name":"Help","within":"Account","exact":true}`,
			`{"role":"button","name":"Remove","within":"Mug","column":"b","exact":true,"section":"Cart"}`,
			`{"role":"button","name":"Remove","within":"Mug","column":"b","exact":true,"section":"Saved"}`,
			`{"role":"button","name":"Book","within":"Yoga · 09:15 · Monday","column":"2 · 1 · 3","exact":true}`,
			`{"role":"button","name":"Edit","within":"Only line · $3","column":"span · span 2 of 2","exact":true}`,
			`{"role":"checkbox","name":"Agree"}`,
			`{"text":"Show more","exact":true}`,
			`{"role":"button","name":"+","nth":2,"of":2}`,
		} {
			named := v.identify(v.pixelOf(labs.CSS(fmt.Sprintf(`[data-is="%d"]`, i+1))))
			Expect(json.Marshal(named.Target)).To(MatchJSON(want))
			Expect(named).To(Equal(labs.Click(named.Target)))
			v.do(named)
			Expect(v.text()).To(HaveSuffix("hit %d", i+1))
		}
		Expect(v.refusal(labs.Click(labs.Target{Role: "button", Name: "+", Nth: 2, Of: 3}))).To(ContainSubstring("the page now has 2 of them"))
	})

	It("names a label that is itself the control", func() {
		v := openPage(`<label role=button>Attach</label>`)
		Expect(v.identify(v.pixelOf(labs.CSS("label"))).Target).To(Equal(labs.Target{Role: "button", Name: "Attach"}))
	})

	It("keeps coordinates only within a canvas or blank space, and never lets them stray onto a control", func() {
		const canvas = `<canvas width=200 height=100 onmousedown="say('down', event.offsetX, event.offsetY)" onmouseup="say('up', event.offsetX, event.offsetY)"></canvas>`
		v := openPage(`<body style="margin:0;height:600px">` + canvas)
		dot := v.identify(clickAt(30, 40))
		line := v.identify(labs.Action{Kind: labs.ActionDrag, Path: []labs.Point{{X: 10, Y: 10}, {X: 60, Y: 70}}})
		blank := v.identify(clickAt(500, 300))
		Expect(dot).To(Equal(labs.Action{Kind: labs.ActionClick, Target: labs.CSS("canvas"), Offset: &labs.Point{X: 30, Y: 40}}))
		v.do(blank)

		v.show(`<body style="margin:0;height:600px"><div style="height:77px">Banner</div>` + canvas + `<button style="position:absolute;left:480px;top:290px">Delete all</button>`)
		v.do(dot, line)
		v.sees("down 30 40\nup 30 40\ndown 10 10\nup 60 70")
		Expect(v.refusal(blank)).To(HaveSuffix(`is covered by button "Delete all"`))
	})

	It("names where keys go, so that a new tab stop does not divert them", func() {
		const form = `<input aria-label=Name oninput="say(this.value)"><button onclick="say('saved')">Save</button>`
		v := openPage(form)
		var recorded []labs.Action
		for _, a := range []labs.Action{labs.Press("Tab"), labs.Type("x"), labs.Press("Tab"), labs.Press("Enter")} {
			recorded = append(recorded, v.identify(a))
			v.do(a)
		}
		Expect(fmt.Sprint(recorded)).To(Equal(`[keypress Tab type textbox "Name" [1 chars] keypress Tab keypress button "Save" Enter]`))
		v.show(`<input aria-label=Coupon>` + strings.Replace(form, "<button", `<button onclick="say('deleted')">Delete</button><button`, 1))
		v.do(recorded...)
		Expect(v.text()).To(Equal("Delete Save\nx\nsaved"))
	})
})

var _ = inBoth("The outline", func() {
	It("is a compact account of the page", func() {
		v := openPage(`<nav aria-label=Site><ul><li><a href=/ aria-current=page>Home</a></ul></nav><main><h1>Shop</h1>
			<p>Free <b>delivery</b> today.</p><p hidden>Hidden</p><img alt="A mug" width=9 height=9>
			<ul><li><h3>Blue mug</h3>$12 <button disabled>Add</button></ul>
			<form><label>Name <input required value=buyer></label><input type=password aria-label=Password value=hunter2>
			<label>Size <select><option>S<option selected>M</select></label><label><input type=checkbox checked> Gift</label></form>
			<div style="cursor:pointer">More</div><iframe title=Chat srcdoc="<button>Send</button>"></iframe></main>`, withOutline)
		Expect(v.observe().Outline).To(Equal(`navigation "Site":
 list:
  link "Home" [e1] (current)
main:
 heading "Shop"
 "Free delivery today."
 img "A mug"
 list:
  listitem:
   heading "Blue mug"
   "$12"
   button "Add" [e2] (disabled)
 form:
  textbox "Name" [e3] = "buyer" (required)
  textbox "Password" [e4] = "•••••••"
  combobox "Size" [e5] = "M" options: "S", "M"
  checkbox "Gift" [e6] (checked)
 clickable "More" [e7]
 frame "Chat"
  button "Send" [e8]
`))
	})

	It("has references that keep their meaning or are refused", func() {
		v := openPage(`<input aria-label=City oninput="hints.innerHTML = '<button>Paris</button>'"><div id=hints></div><button onclick="say('submitted')">Submit</button>
			<ul onclick="first.textContent = 'Second'; this.lastChild.remove()"><li><b id=first>First</b> <button>Delete</button><li><b>Second</b> <button>Delete</button></ul>`, withOutline)
		city, submit, remove := v.ref(`textbox "City"`, 0), v.ref(`button "Submit"`, 0), v.ref(`button "Delete"`, 0)
		v.do(labs.Fill(city, "P"), labs.Click(submit))
		v.sees("submitted")
		Expect(v.identify(labs.Click(remove)).Target.String()).To(Equal(`button "Delete" in "First"`))

		v.do(labs.Click(remove)) // the page reuses that row's elements for the next row
		Expect(v.refusal(labs.Click(remove))).To(ContainSubstring("is now another control"))
		Expect(v.ref(`button "Submit"`, 0)).To(Equal(submit))
		v.do(labs.Press("F5"))
		v.observe()
		Expect(v.refusal(labs.Click(submit))).To(ContainSubstring("is no longer on the page"))
	})

	It("gives a long page from where it is scrolled to", func() {
		var rows strings.Builder
		for i := range 2000 {
			fmt.Fprintf(&rows, `<li>Order %d <button onclick="say('opened %[1]d')">Open</button>`, i)
		}
		v := openPage("<ul>"+rows.String()+"</ul>", withOutline)
		Expect(v.observe().Outline).To(And(ContainSubstring(`"Order 0"`), HaveSuffix("to read them)\n"), Not(ContainSubstring("Order 1990"))))
		v.do(v.identify(labs.Click(labs.Button("Open").In("Order 1990"))))
		v.sees("opened 1990")
		Expect(v.observe().Outline).To(And(ContainSubstring(`"Order 1990"`), MatchRegexp(`^\(above the window:\)\nlist:\n\(\d+ lines above`)))
	})
})

var _ = inBoth("A page's text", func() {
	It("is what is rendered, and not what was typed", func() {
		v := openPage(`<h1 style="text-transform:uppercase">Thanks</h1><p>One <b>bold</b>   word<br>Next</p><pre>a
b</pre><p style="opacity:0">Faded</p><p style="visibility:hidden">Unseen</p><details><summary>More</summary>Folded</details>
			<input value=Typed><textarea>Typed</textarea><input type=submit value=Go><table><tr><td>a<td>b</table><script>'Code'</script>`)
		Expect(v.text()).To(Equal("THANKS\nOne bold word\nNext\na\nb\nMore\nGo\na b"))
	})
})
