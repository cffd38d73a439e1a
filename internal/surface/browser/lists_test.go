package browser_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/labs"
)

// portal is a combobox whose list is put at the end of the page when it opens.
// Its rows have the given role, and only their class says where the arrows are.
func portal(role string) string {
	return `<span id=caption>Fruit</span><div id=box role=combobox tabindex=0 aria-labelledby="caption box" aria-expanded=false
		style="width:150px;border:1px solid">Apple</div><p>Plum</p><script>
		let list, at = 0;
		const draw = () => [...list.children].forEach((row, i) => row.className = i == at ? 'lit' : '');
		const pick = (row) => { say('chose', box.textContent = row.textContent); list.remove(); box.ariaExpanded = false };
		box.onclick = () => {
			list = document.body.appendChild(document.createElement('div'));
			list.innerHTML = ['Apple', 'Pear', 'Plum', 'Plum jam'].map(name => '<div ` + role + `>' + name + '</div>').join('');
			list.onclick = (e) => pick(e.target);
			box.ariaExpanded = true;
			draw();
		};
		box.onkeydown = ({key}) => {
			if (box.ariaExpanded == 'false') return key == 'ArrowDown' && box.onclick();
			at = Math.min(3, Math.max(0, at + (key == 'ArrowDown') - (key == 'ArrowUp')));
			key == 'Enter' ? pick(list.children[at]) : draw();
		}</script>`
}

var _ = inShell("A list that the page built", func() {
	fruit := labs.Field("Fruit")

	It("is chosen from where the words of its choice are drawn in place of a hidden input", func() {
		v := openPage(`<label for=box>Fruit</label><div style="position:relative;width:150px;border:1px solid" onclick="list.hidden = false; box.ariaExpanded = true">
			<div style="position:absolute;opacity:0;z-index:-1"><input id=box role=combobox readonly aria-expanded=false aria-controls=list size=5></div><div id=face>Apple</div></div>
			<ul id=list role=listbox hidden onclick="say('chose', face.textContent = event.target.textContent); hidden = true"><li role=option>Apple<li role=option>Plum</ul>`)
		v.do(labs.Select(fruit, "Plum"))
		Expect(v.text()).To(HaveSuffix("chose Plum"))
	})

	DescribeTable("is chosen from, with roles or without", func(how ...option) {
		v := openPage("", how...)
		for _, role := range []string{"role=option", ""} {
			v.show(portal(role))
			v.do(labs.Select(fruit, "Plum"))
			Expect(v.text()).To(HaveSuffix("chose Plum"), role)
		}
		Expect(v.refusal(labs.Select(fruit, "Fig"))).To(Equal(`field "Fruit" has no option "Fig"; it offers: "Apple", "Pear", "Plum", "Plum jam"`))
	}, Entry("by pointer"), Entry("by keyboard", option(keyboardOnly)), Entry("on a phone", option(onAPhone)))

	It("is followed when it moves as it opens, as a select does in a table", func() {
		v := openPage("")
		v.show(`<table style="width:100%"><tr><td>Front desk<td><input style="width:100%" aria-label=Mail>
			<td><select style="width:100%" aria-label=Fruit onchange="say('chose', value)"><option>Apple<option>Plum</select><td>Save Cancel</table>`)
		v.do(labs.Select(fruit, "Plum"))
		Expect(v.text()).To(HaveSuffix("chose Plum"))

		v.show(`<div style="display:flex"><p style="flex:1 1 auto">Front desk</p><p style="flex:1 1 auto">
			<select style="width:100%" aria-label=Fruit onchange="say('chose', value)"><option>Apple<option>Plum</select></div>`)
		v.do(labs.Select(fruit, "Plum"))
		Expect(v.text()).To(HaveSuffix("chose Plum"))
	})

	It("is opened through the value that is painted over its input, but not through a cover", func() {
		const field = `<div style="position:relative;width:160px" onmousedown="fruits.hidden = false">
			<input role=combobox aria-label=Fruit aria-controls=fruits readonly style="width:2px;opacity:0"><b style="position:absolute;inset:0">Apple</b></div>
			<ul id=fruits role=listbox hidden onclick="say('chose', event.target.textContent)"><li role=option>Apple<li role=option>Pear</ul>`
		v := openPage(field)
		v.do(labs.Fill(fruit, "Pear"))
		v.sees("chose Pear")
		v.show(field + `<div role=dialog aria-label=Offer style="position:fixed;inset:0;background:#fff"></div>`)
		Expect(v.refusal(labs.Select(fruit, "Pear"))).To(Equal(`field "Fruit" is covered by dialog "Offer"`))
	})

	It("is scrolled through if it draws only the rows in sight", func() {
		v := openPage(`<button role=combobox aria-label=Seat aria-controls=seats onclick="seats.hidden = false; draw()">None</button>
			<div id=seats role=listbox hidden style="height:200px;overflow:auto" onscroll=draw() onclick="say('chose', event.target.textContent)">
			<div id=rows style="height:1200px;position:relative"></div></div><script>function draw() {
				const first = Math.floor(seats.scrollTop / 20);
				rows.innerHTML = Array.from({length: Math.min(11, 60 - first)}, (_, i) =>
					'<div role=option style="position:absolute;top:' + 20 * (first + i) + 'px">Seat ' + (first + i) + '</div>').join('');
			}</script>`)
		v.do(labs.Select(labs.Field("Seat"), "Seat 37"), labs.Select(labs.Field("Seat"), "Seat 3"))
		v.sees("chose Seat 37\nchose Seat 3")
	})

	It("is searched if it offers nothing until then", func() {
		v := openPage(`<input role=combobox aria-label=Fruit aria-controls=found value=old
			oninput="setTimeout(() => found.innerHTML = this.value == 'Quince' ? '<li role=option>Quince' : '', 50)">
			<ul id=found role=listbox onclick="say('chose', event.target.textContent)"></ul>`)
		v.do(labs.Select(fruit, "Quince"))
		v.sees("chose Quince")
	})
})
