//go:build widgets

package browser_test

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// TestWidgetNames compares the roles and names of real component libraries with
// the browser's accessibility tree, before and after each widget is opened.
func TestWidgetNames(t *testing.T) {
	testenv.Browser(t)
	dir := os.Getenv("HUMANISH_TEST_WIDGETS")
	if dir == "" {
		testenv.Lack(t, "the pages that make test-widgets builds")
	}
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	t.Cleanup(func() { NewWithT(t).Expect(browser.Shutdown(context.Background())).To(Succeed()) })

	openList := []labs.Action{{Kind: labs.ActionKeypress, Target: labs.Field("Wood"), Keys: []string{"ArrowDown"}}}
	opens := map[string][]labs.Action{
		"mui/date": {click("Choose date")}, "antd/date": {labs.Click(labs.Field("Due"))}, "shoelace/date": nil,
		"mui/table": nil, "antd/table": nil, "dnd-kit/list": nil, "codemirror/editor": nil, "quill/editor": nil,
		"mui/autocomplete": openList, "antd/autocomplete": openList,
		"react-select/select": openList, "react-select/multiple": openList,
	}
	for _, library := range []string{"mui", "antd", "radix", "shoelace"} {
		maps.Copy(opens, map[string][]labs.Action{
			library + "/select": openList, library + "/slider": nil, library + "/tabs": nil,
			library + "/menu": {click("Actions")}, library + "/dialog": {click("Edit")}, library + "/toast": {click("Delete")},
		})
	}
	for _, name := range slices.Sorted(maps.Keys(opens)) {
		t.Run(name, func(t *testing.T) {
			RegisterTestingT(t)
			session, err := browser.Open(t.Context(), browser.Options{
				URL: server.URL + "/" + strings.Replace(name, "/", ".html?", 1), Limits: labs.Limits{ScreenReader: true},
				Patient: true, Report: func(labs.PageEventKind, string) {},
			})
			Expect(err).NotTo(HaveOccurred())
			defer func() { Expect(session.Close(t.Context())).To(Succeed()) }()
			v := &visitor{Session: session, ctx: t.Context()}
			Eventually(func() string { return v.observe().Outline }, patience).Should(ContainSubstring("[e"))
			t.Log(v.agreesWithTheBrowser(), "controls agree")
			if opens[name] != nil {
				v.do(opens[name]...)
				t.Log(v.agreesWithTheBrowser(), "controls agree once it is open")
			}
		})
	}
}
