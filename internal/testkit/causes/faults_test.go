//go:build causes

package causes

import (
	"slices"

	"github.com/humanishtest/humanish/labs"
)

// journey is where a participant starts and what it does. Without steps it explores.
type journey struct {
	Entry string
	Steps []labs.SignalStep
}

func (j journey) then(steps ...labs.SignalStep) journey {
	return journey{j.Entry, slices.Concat(j.Steps, steps)}
}

func click(css string) labs.SignalStep {
	return labs.SignalStep{Do: labs.ActionClick, Target: labs.CSS(css)}
}

func fill(css, text string) labs.SignalStep {
	return labs.SignalStep{Do: labs.ActionFill, Target: labs.CSS(css), Value: text}
}

// pprof has the standard mux, html/template, and scripts that its templates put inline.
var (
	onTop    = journey{Entry: "/top"}
	onPeek   = journey{Entry: "/peek"}
	saving   = onTop.then(click("#config .menu-name"), click("#save-config"))
	saved    = saving.then(fill("#save-name", "Hot paths"), click("#save-confirm"))
	deleting = saved.then(click("#config .menu-name"), click(".menu-delete-btn"))
	toView   = func(from journey, link string) journey { return from.then(click("#view .menu-name"), click(link)) }

	pprofFaults = []fault{
		{"nil map in settings", "internal/driver/settings.go", `s.Configs = append(s.Configs, named`, `var used map[string]bool; used[name] = true`, saved},
		{"save refused", "internal/driver/webui.go", `if err := setConfig(`, `http.Error(w, "try later", 503); return`, saved},
		{"index in delete", "internal/driver/settings.go", `s.Configs = append(s.Configs[:i]`, `_ = s.Configs[i+1]`, deleting.then(click("#delete-confirm"))},
		{"short sample name", "internal/driver/config.go", `for _, f := range configFields {`, `if si := params.Get("si"); si != "" { _ = si[:20] }`, onTop.then(click("#sample .menu-name"), click("#sampletype-cpu"))},
		{"division in report", "internal/report/report.go", `var items []TextItem`, `_ = len(g.Nodes) / (len(labels) - len(labels[:]))`, toView(onPeek, "#topbtn")},
		{"stacks not encoded", "internal/driver/stacks.go", `if err != nil {`, `_, err = json.Marshal(req)`, toView(onTop, "#flamegraph")},
		{"no report for stacks", "internal/driver/stacks.go", `stacks := rpt.Stacks()`, `rpt = nil`, toView(onTop, "#flamegraph")},
		{"bare 500", "internal/driver/webui.go", `args := []string{"peek"`, `w.WriteHeader(500); return`, toView(onTop, "#peek")},
		{"unknown template", "internal/driver/webui.go", `return getHTMLTemplates()`, `if tmpl == "plaintext" { tmpl = "text" }`, toView(onTop, "#peek")},
		{"unknown field", "internal/driver/html/plaintext.html", `{{.TextBody}}`, `{{.Text}}`, toView(onTop, "#peek")},
		{"misspelt link", "internal/driver/html/header.html", `./peek`, `./peak`, toView(onTop, "#peek")},
		{"empty button", "internal/driver/html/header.html", `>Cancel<`, `><`, saving},
		{"renamed id", "internal/driver/html/header.html", `"save-cancel"`, `"cancel-save"`, saving.then(click("#cancel-save"))},
		{"wide field", "internal/driver/html/header.html", `size=40`, `style="width: 2600px"`, onTop.then(click("#namehdr"))},
		{"wrong property", "internal/driver/html/common.js", `saveInput.value`, `saveInput.val.trim()`, saved},
		{"wrong id in script", "internal/driver/html/common.js", `'detailsbox'`, `'details-box'`, onTop.then(click("#details"))},
		{"cancel keeps dialog", "internal/driver/html/common.js", `showDialog(null);`, `currentDeleteTarget = null;`, saving.then(click("#save-cancel"))},
		{"wrong data key", "internal/driver/html/common.js", `elem.dataset.config`, `elem.dataset.name`, deleting},
		{"missing cell", "internal/driver/html/top.html", `row.CumFormat`, `String(row.CumFmt)`, onTop.then(click("#namehdr"))},
		{"names as numbers", "internal/driver/html/top.html", `a[currentColumn];`, `+a[currentColumn].toFixed(0);`, onTop.then(click("#namehdr"))},
		{"sorted as text", "internal/driver/html/top.html", `if (av < bv)`, `if (String(av).length % 2 < String(bv).length % 2)`, onTop},
	}
)

// The example server of zitadel/oidc has chi and html/template.
var (
	onCode   = journey{Entry: "/device"}
	coded    = onCode.then(fill("#user_code", "ABCD"), click("button"))
	signedIn = coded.then(fill("#username", "test-user2"), fill("#password", "verysecure"), click("button"))
	refused  = coded.then(fill("#username", "test-user2"), fill("#password", "mistaken"), click("button"))
	allowed  = signedIn.then(click(".green"))
	denied   = signedIn.then(click(".red"))

	oidcFaults = []fault{
		{"no state and no error", "example/server/storage/storage.go", `entry, ok := s.deviceCodes[s.userCodes[userCode]]`, `return nil, nil`, signedIn},
		{"code removed early", "example/server/storage/storage.go", `s.deviceCodes[s.userCodes[userCode]].state.Denied`, `delete(s.userCodes, userCode)`, denied},
		{"name without a host", "example/server/storage/user.go", `for _, user := range u.users`, `_ = strings.Split(username, "@")[1]`, signedIn},
		{"cookie without a key", "example/server/exampleop/device.go", `encoded, err := d.cookie`, `d.cookie = securecookie.New(nil, nil)`, signedIn},
		{"cookie dropped", "example/server/exampleop/device.go", `action := r.Form`, `data = nil`, allowed},
		{"short code", "example/server/exampleop/device.go", `renderDeviceLogin(w, userCode, nil)`, `userCode = userCode[:8]`, coded},
		{"second scope", "example/server/exampleop/device.go", `if err := templates.ExecuteTemplate(w, "confirm_device"`, `_ = scopes[1]`, signedIn},
		{"error of another type", "example/server/exampleop/templates.go", `return err.Error()`, `return err.(*template.Error).Description`, refused},
		{"wrong password is 500", "example/server/exampleop/login.go", `renderLogin(w, id, err)`, `http.Error(w, err.Error(), 500); return`,
			journey{Entry: "/login/username"}.then(fill("#username", "test-user2"), fill("#password", "mistaken"), click("button"))},
		{"wrong verb", "example/server/exampleop/device.go", `fmt.Fprintf(w, "Device`, `fmt.Fprintf(w, "The device was %d. Thank you.", action); return`, allowed},
		{"misspelt global", "example/server/exampleop/templates/confirm_device.html", `location.href`, `locaton.href`, allowed},
		{"missing page", "example/server/exampleop/templates/confirm_device.html", `./confirm?action=denied`, `./device/deny`, denied},
		{"number for a name", "example/server/exampleop/templates/confirm_device.html", `{{.Username}}`, `{{printf "%d" .Username}}`, signedIn},
		{"button that does not submit", "example/server/exampleop/templates/usercode.html", `type="submit"`, `type="button"`, coded},
		{"wide form", "example/server/exampleop/templates/usercode.html", `width: 200px`, `min-width: 2600px`, onCode.then(fill("#user_code", "ABCD"))},
		{"label for nothing", "example/server/exampleop/templates/device_login.html", `for="username"`, `for="user"`, coded},
		{"wrong action", "example/server/exampleop/templates/device_login.html", `/device/login`, `/device/signin`, signedIn},
	}
)

// The diagnostics of go-workflows have the standard mux, and a React front end that is bundled and minified.
var (
	onList   = journey{Entry: "/"}
	opened   = onList.then(click("tbody tr:first-child a"))
	paged    = onList.then(click(".pagination li:last-child a"))
	searched = onList.then(fill("input[type=search]", "order-103/first"), click("form button"))

	workflowsFaults = []fault{
		{"visible at is nil", "diag/diag.go", `newHistory = append(`, `_ = event.VisibleAt.UTC()`, opened},
		{"third segment", "diag/diag.go", `afterInstanceID = segments[0]`, `_ = segments[2]`, paged},
		{"history not read", "diag/diag.go", `newHistory := make(`, `w.WriteHeader(http.StatusInternalServerError); return`, opened},
		{"parent of the root", "diag/tree.go", `for parentInstance != nil`, `_ = parentInstance.InstanceID[0]`, opened},
		{"other attributes", "diag/tree.go", `workflowName = event`, `_ = event.Attributes.(*history.SubWorkflowScheduledAttributes)`, opened},
		{"cache not made", "diag/tree.go", `return &instanceTreeBuilder{`, `return &instanceTreeBuilder{b: db}`, opened},
		{"no such method", "diag/app/src/Layout.tsx", `setInput("");`, `setInput(input.clear());`, searched},
		{"handler not called", "diag/app/src/Layout.tsx", `{onGo}`, `{() => onGo}`, searched},
		{"button without a word", "diag/app/src/Layout.tsx", "  Go\n", "  <i />\n", searched},
		{"wrong home", "diag/app/src/Layout.tsx", `href="/"`, `href="/home"`, onList.then(click(".navbar-brand"))},
		{"renamed queue", "diag/app/src/Instance.tsx", `{instance.queue}`, `Queue {String(instance.queueName)}`, opened},
		{"renamed attributes", "diag/app/src/Instance.tsx", `?.attributes.name`, `?.attrs.name`, opened},
		{"inputs in an object", "diag/app/src/Components.tsx", `payload[key].map`, `payload[key].items.map`, opened},
		{"page is no number", "diag/app/src/Home.tsx", `+(query.get("page") || 1)`, `parseInt(query.get("p"))`, paged},
		{"last of the list", "diag/app/src/Home.tsx", `data[data.length - 1]`, `data[afterId ? data.length : 19]`, paged},
	}
)
