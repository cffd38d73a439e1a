package browser_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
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
			<div id=host>slotted</div><script>host.attachShadow({mode: 'closed'}).innerHTML = '<button>Has <slot></slot></button>'</script>`, withOutline)
		var ours []string
		for _, line := range regexp.MustCompile(`(\w+ ".*") \[e\d+\]`).FindAllStringSubmatch(v.observe().Outline, -1) {
			ours = append(ours, line[1])
		}

		tab, stop := bare(os.Getenv("HUMANISH_BROWSER"), GinkgoT().TempDir())
		DeferCleanup(stop)
		Expect(chromedp.Do(tab, chromedp.Navigate(v.url))).To(Succeed())
		tree, err := chromedp.Call(tab, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
		Expect(err).NotTo(HaveOccurred())
		controls := strings.Fields("button link textbox checkbox radio searchbox spinbutton slider combobox switch tab menuitem")
		var theirs []string
		for _, node := range tree.Nodes {
			var role, name string
			if !node.Ignored && node.Name != nil && json.Unmarshal(node.Role.Value, &role) == nil && slices.Contains(controls, role) {
				Expect(json.Unmarshal(node.Name.Value, &name)).To(Succeed())
				theirs = append(theirs, fmt.Sprintf("%s %q", role, strings.TrimSpace(name)))
			}
		}
		Expect(len(theirs)).To(BeNumerically(">", 25))
		Expect(ours).To(ConsistOf(theirs))
	})
})

func evaluateIn(tab context.Context, script string) {
	GinkgoHelper()
	result, err := chromedp.Call(tab, runtime.Evaluate, runtime.EvaluateParams{Expression: script, AwaitPromise: new(true)})
	Expect(err).NotTo(HaveOccurred())
	Expect(result.ExceptionDetails).To(BeNil())
}
