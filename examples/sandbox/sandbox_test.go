// This suite builds the shop from the working tree and studies it in bubblewrap.
// It needs Linux, bwrap and a browser, and no key.
package sandbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/examples/need"
	"github.com/humanishtest/humanish/examples/shop"
	"github.com/humanishtest/humanish/humanishtest"
	"github.com/humanishtest/humanish/labs"
	. "github.com/humanishtest/humanish/matchers"
)

func TestSandbox(t *testing.T) {
	need.Sandbox(t)
	need.Browser(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "Sandbox")
}

// theShop is built once. Each participant gets a copy, and each copy has port 3000.
var theShop = labs.Tree{Serve: labs.Serve{
	Build: "go build -o shop ./examples/shop/cmd",
	Start: "./shop",
	URL:   "http://127.0.0.1:3000",
}}

var _ = humanishtest.DescribeLab(labs.Lab{
	ID:      "sandboxed-checkout",
	Subject: theShop,
	Actor: labs.Script(
		labs.Click(labs.Button("Add to cart").In("Blue mug")),
		labs.Click(labs.Link("Check out")),
		labs.Fill(labs.Field("Name"), "Test Buyer"),
		labs.Fill(labs.Field("Address"), "1 Example Street"),
		labs.Click(labs.Button("Place order")),
	),
	Participants: []labs.Participant{
		{ID: "at-a-desk"},
		{ID: "on-a-wide-screen", Device: labs.Wide},
		{ID: "on-a-tablet", Device: labs.Tablet},
		{ID: "on-a-phone", Device: labs.Mobile},
	},
	StopWhen: labs.WorldSatisfies("this world's shop holds one order, and no other's", hasOneOrder),
}, func(run *labs.Result) {
	It("lets everyone check out, each in a world of their own", func() {
		Expect(run).To(CompleteBy(labs.ConditionMatched))
		Expect(run.Resources).To(HaveLen(5), "one build and four worlds")
	})
	It("records which tree was studied", func() {
		Expect(run).To(HaveArtifact("run.json", MatchRegexp(`"archiveSha256": ?"[0-9a-f]{64}"`)))
		Expect(run).To(VerifyAtLeast(labs.LocalOnly))
	})
	It("leaves nothing behind", func() {
		Expect(run).To(LeaveNoSandbox())
	})
})

// hasOneOrder asks the shop's API. World.Client reaches into the sandbox.
func hasOneOrder(ctx context.Context, w *labs.World) (bool, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, w.URL+"/api/orders", nil)
	if err != nil {
		return false, err
	}
	resp, err := w.Client.Do(req)
	if err != nil {
		return false, err
	}
	defer resp.Body.Close()
	var orders []shop.Order
	err = json.NewDecoder(resp.Body).Decode(&orders)
	return len(orders) == 1, err
}

var _ = It("keeps this machine out of the shop's reach", func(ctx SpecContext) {
	server := httptest.NewServer(http.NotFoundHandler())
	DeferCleanup(server.Close)
	GinkgoT().Setenv("DECLARED", "handed over")
	GinkgoT().Setenv("UNDECLARED", "held back")
	probe := fmt.Sprintf(`test -n "$DECLARED" && echo declared
		test -n "$UNDECLARED" && echo undeclared
		test -e %q && echo home
		bash -c 'exec 3<>/dev/tcp/%s' 2>/dev/null && echo loopback
		true`, fileAtHome(), strings.Replace(server.Listener.Addr().String(), ":", "/", 1))

	outside, err := exec.CommandContext(ctx, "sh", "-c", probe).Output()
	Expect(strings.Fields(string(outside)), err).To(ConsistOf("declared", "undeclared", "home", "loopback"))

	var inside string
	subject := theShop
	subject.Serve.PassEnv = []string{"DECLARED"}
	run := humanishtest.Run(ctx, GinkgoT(), labs.Lab{
		ID:      "sandbox-reach",
		Subject: subject,
		Actor: labs.Script(labs.WaitUntil(labs.WorldSatisfies("the probe ran", func(ctx context.Context, w *labs.World) (_ bool, err error) {
			inside, err = w.Exec(ctx, probe)
			return true, err
		}))),
	})
	Expect(run).To(ReachGoal())
	Expect(strings.Fields(inside)).To(ConsistOf("declared"))
})

// fileAtHome returns a file that is in the home directory already.
func fileAtHome() string {
	home, err := os.UserHomeDir()
	Expect(err).NotTo(HaveOccurred())
	files, _ := filepath.Glob(filepath.Join(home, ".[a-z]*"))
	if len(files) == 0 {
		Skip("this spec needs a dotfile in the home directory")
	}
	return files[0]
}
