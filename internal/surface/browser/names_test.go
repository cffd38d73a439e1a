package browser_test

import (
	"cmp"
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/labs"
)

// bare starts a browser with chromedp alone, and returns its tab.
func bare(program, dir string) (context.Context, func()) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.UserDataDir(dir), chromedp.DisableGPU)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	tab, _ := chromedp.NewContext(allocator)
	return tab, func() {
		_ = chromedp.Cancel(tab)
		stop()
	}
}

var _ = inShell("Roles and names", func() {
	It("agree with the browser's own accessibility tree", func() {
		v := openPage(`<button>Save <b>all</b></button><button><span>Add</span><div>to cart</div></button>
			<button aria-label="Close"><span aria-hidden=true>×</span></button><button title=Settings><svg width=9 height=9></svg></button>
			<button><svg width=9 height=9 role=img><title>Search</title></svg></button><button>Pay<span hidden> later</span></button>
			<a href=#><img alt=Logo width=9 height=9> Home</a><a>No address</a><a href=# role=button>Styled</a>
			<span id=verb hidden>Delete</span><span id=noun>report</span><button aria-labelledby="verb noun">x</button>
			<button id=self aria-label=Open aria-labelledby="self noun">x</button>
			<label for=mail>E-mail</label><input id=mail type=email placeholder=ignored><input placeholder=Nickname><input title=Code>
			<label><input type=checkbox> Repeat <input value=3 aria-label=count> times</label><label><input type=radio> Post</label>
			<label>Note <textarea>text</textarea></label><input type=search aria-label=Find><input type=number aria-label=Age>
			<input type=range aria-label=Volume><input type=submit><input type=button value=Go><input type=image alt=Send width=9 height=9>
			<input list=cities aria-label=City><datalist id=cities></datalist><input type=password aria-label=Password>
			<div role=switch aria-checked=false tabindex=0>Dark</div><div role=tablist><div role=tab>First</div></div>
			<div role=menu><div role=menuitem>Copy</div></div><button role=none>Still a button</button>
			<div id=host>slotted</div><script>host.attachShadow({mode: 'closed'}).innerHTML = '<button>Has <slot></slot></button>'</script>
			<div role="sparkle button" tabindex=0>Second role</div><div role=BUTTON>Shouted</div><a href=# role=doc-noteref>Note</a>
			<label>Size <select><option>S</select></label><select size=2 aria-label=Pets><option>Cat<option label=Dog>x</select>
			<button aria-label=" ">Blank label</button><button aria-labelledby=nothing>No such label</button><a href=#><img src=x title=Titled></a>
			<label for=two>First</label><label for=two>second</label><input id=two><button>Line<br>break</button>
			<label><input type=checkbox> Keep <span role=slider aria-valuenow=3 aria-valuetext=three>o</span> days</label>
			<span id=wood>Wood</span><div id=list role=combobox aria-labelledby="wood list">Oak</div>
			<style>.starred::before {content: "★" / "Starred"}</style><button class=starred></button>
			<button><span style="`+forReaders+`">Menu</span></button><button>A<span style="visibility:hidden">B</span></button>
			<input type=date aria-label=Due><input type=reset><div role=textbox contenteditable aria-placeholder=Hint></div>
			<svg width=20 height=20><a href=#><title>Drawn</title><rect width=9 height=9 /></a></svg><button><i title=Tip style="padding:4px"></i></button>
			<div role=button aria-owns=owned>Owner</div><span id=owned>too</span><button style="display:contents">Boxless</button>
			`+customPage, screenReader)
		Expect(v.agreesWithTheBrowser()).To(BeNumerically(">", 45))
	})

	It("are found for a custom element by its label, and by what it tells only the browser", func() {
		v := openPage(customPage, withOutline)
		v.do(labs.Fill(labs.Field("Nickname"), "Wren"), click("Publish"), labs.Check(labs.Role("switch", "Dark mode")))
		v.sees("Wren\npublished")
		Expect(v.observe().Outline).To(And(ContainSubstring(`textbox "Nickname" [e1] = "Wren"`), ContainSubstring(`switch "Dark mode" [e3] (checked`)))
	})
})

const customPage = `<label for=nick>Nickname</label><x-text id=nick></x-text><x-button tabindex=0 onclick="say('published')">Publish</x-button>
	<x-switch tabindex=0>○</x-switch><label>Stars <x-slider tabindex=0>***</x-slider></label><x-card>No role</x-card><script>
	const define = (tag, build) => customElements.define(tag, class extends HTMLElement {
		static formAssociated = true;
		constructor() { super(); build(this.attachInternals(), this) }
	});
	define('x-text', (_, el) => { el.attachShadow({mode: 'open', delegatesFocus: true}).innerHTML = '<input onchange=say(this.value)>' });
	define('x-button', aria => { aria.role = 'button' });
	define('x-switch', (aria, el) => { Object.assign(aria, {role: 'switch', ariaLabel: 'Dark mode', ariaChecked: 'false'}); el.onclick = () => aria.ariaChecked = 'true' });
	define('x-slider', aria => { aria.role = 'slider' });
	define('x-card', () => {})</script>`

var comparedRoles = strings.Fields(`button link textbox checkbox radio searchbox spinbutton slider combobox switch tab
	menuitem menuitemcheckbox menuitemradio option listbox treeitem`)

// agreesWithTheBrowser compares the controls of a screen reader's outline with
// those of the browser's accessibility tree, and returns their number.
func (v *visitor) agreesWithTheBrowser() int {
	GinkgoHelper()
	outline := v.observe().Outline
	var ours, theirs []string
	for _, line := range regexp.MustCompile(`(?m)^ *(\w+)(?: (".*"))?(?: \[e\d+\]|:$)`).FindAllStringSubmatch(outline, -1) {
		var name string
		Expect(json.Unmarshal([]byte(cmp.Or(line[2], `""`)), &name)).To(Succeed())
		if slices.Contains(comparedRoles, line[1]) {
			ours = append(ours, line[1]+" "+strings.ToUpper(name)) // the browser has a name in the case in which it is displayed
		}
	}
	tree, err := browser.AskBrowser(v.ctx, v.Session, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	Expect(err).NotTo(HaveOccurred())
	nodes := map[accessibility.NodeID]*accessibility.Node{}
	for _, node := range tree.Nodes {
		nodes[node.NodeID] = node
	}
	text := func(value *accessibility.Value) (s string) {
		if value != nil {
			_ = json.Unmarshal(value.Value, &s)
		}
		return strings.Join(strings.Fields(strings.ReplaceAll(s, "\u200b", "")), " ")
	}
	var visit func(*accessibility.Node)
	visit = func(node *accessibility.Node) {
		role := text(node.Role)
		has := func(name accessibility.PropertyName) bool {
			return slices.ContainsFunc(node.Properties, func(p *accessibility.Property) bool { return p.Name == name && string(p.Value.Value) != "false" })
		}
		if role == "generic" && has("editable") && has("focusable") { // which screen readers present as a field
			role = "textbox"
		}
		if role == "dialog" && has("modal") {
			theirs = nil // a screen reader keeps to a modal dialog, though the tree has the rest
			defer func() { clear(nodes) }()
		}
		if role == "Date" { // one field to a participant, and several parts to the browser
			theirs = append(theirs, "textbox "+strings.ToUpper(text(node.Name)))
			return
		}
		if !node.Ignored && slices.Contains(comparedRoles, role) {
			theirs = append(theirs, role+" "+strings.ToUpper(text(node.Name)))
		}
		for _, id := range node.ChildIDs {
			if child := nodes[id]; child != nil && role != "MenuListPopup" { // a closed select lists its options on its own line
				visit(child)
			}
		}
	}
	visit(tree.Nodes[0])
	Expect(ours).To(ConsistOf(theirs), outline)
	return len(theirs)
}

// evaluate runs a script in the page, and returns its value as JSON.
func (v *visitor) evaluate(script string) string {
	GinkgoHelper()
	result, err := browser.AskBrowser(v.ctx, v.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: script, AwaitPromise: new(true)})
	Expect(err).NotTo(HaveOccurred())
	Expect(result.ExceptionDetails).To(BeNil())
	return string(result.Result.Value)
}
