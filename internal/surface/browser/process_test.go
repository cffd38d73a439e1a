//go:build linux

package browser_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/humanishtest/humanish/internal/base/proc"
	"github.com/humanishtest/humanish/internal/surface/browser"
	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// TestChild is a user's test that opens a browser and never shuts it down.
func TestChild(t *testing.T) {
	if os.Getenv("BROWSER_TEST_CHILD") == "" {
		t.Skip("it runs as a child of the suite")
	}
	server := httptest.NewServer(site{"/": "open"})
	if _, err := browser.Open(t.Context(), browser.Options{URL: server.URL}); err != nil {
		t.Fatal(err)
	}
	fmt.Println("open")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// ownTemp gives the spec browsers of its own, whose files and processes can be
// told by the directory. Its path is short, since a socket goes there.
func ownTemp() string {
	dir, err := os.MkdirTemp("", "b")
	Expect(err).NotTo(HaveOccurred())
	shutDown := func() { Expect(browser.Shutdown(context.Background())).To(Succeed()) }
	shutDown()
	GinkgoT().Setenv("TMPDIR", dir)
	DeferCleanup(os.RemoveAll, dir)
	DeferCleanup(shutDown)
	return dir
}

func procFile(pid int, name string) []byte {
	content, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), name))
	return content
}

// processesIn returns the processes whose command lines name dir, and the other
// members of the groups that those lead.
func processesIn(dir string) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	names := func(pid int) bool { return bytes.Contains(procFile(pid, "cmdline"), []byte(dir+"/")) }
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if group, err := syscall.Getpgid(pid); err == nil && len(procFile(pid, "cmdline")) > 0 && (names(pid) || names(group)) {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}

// killIn kills those of this spec's browser processes whose command lines hold part.
func killIn(dir, part string) {
	GinkgoHelper()
	killed := 0
	for _, pid := range processesIn(dir) {
		if bytes.Contains(procFile(pid, "cmdline"), []byte(part)) && syscall.Kill(pid, syscall.SIGKILL) == nil {
			killed++
		}
	}
	Expect(killed).NotTo(BeZero())
}

var _ = inBoth("The browser's process", func() {
	DescribeTable("has no keys, and leaves nothing when the test process", func(signal os.Signal) {
		dir, err := os.MkdirTemp("", "b")
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(os.RemoveAll, dir)
		key := "sk-" + strings.Repeat("k", 24)
		child := exec.Command(os.Args[0], "-test.run=^TestChild$")
		child.Env = append(os.Environ(), "BROWSER_TEST_CHILD=1", "TMPDIR="+dir, "OPENAI_API_KEY="+key)
		stdin, _ := child.StdinPipe()
		stdout, _ := child.StdoutPipe()
		Expect(child.Start()).To(Succeed())
		DeferCleanup(func() { _ = child.Process.Kill() })
		Expect(bufio.NewReader(stdout).ReadString('\n')).To(Equal("open\n"))

		pids := processesIn(dir)
		Expect(len(pids)).To(BeNumerically(">", 3))
		for _, pid := range pids {
			Expect(bytes.Contains(procFile(pid, "environ"), []byte(key))).To(BeFalse())
		}
		if signal == nil {
			Expect(stdin.Close()).To(Succeed())
			Expect(child.Wait()).To(Succeed())
		} else {
			Expect(child.Process.Signal(signal)).To(Succeed())
			Expect(child.Wait()).To(MatchError("signal: " + signal.String()))
		}
		for _, pid := range pids {
			Eventually(testenv.Alive).WithArguments(pid).Should(BeFalse(), "%s", procFile(pid, "cmdline"))
		}
		Eventually(os.ReadDir).WithArguments(dir).Should(BeEmpty())
	},
		Entry("ends", nil), Entry("is interrupted", os.Interrupt), Entry("is killed", os.Kill),
	)

	It("fails only its own participants when a tab or all of it crashes", func() {
		dir := ownTemp()
		failure := func(v *visitor) func() error {
			return func() error { _, err := v.Observe(v.ctx); return err }
		}
		first := openPage("first", withFrames)
		killIn(dir, "--type=renderer")
		Eventually(failure(first)).Should(MatchError("the browser tab crashed"))
		Expect(first.Execute(first.ctx, labs.Press("Tab"))).To(MatchError("the browser tab crashed"))

		second := openPage("second", withFrames)
		Expect(second.text()).To(Equal("second"))
		killIn(dir, "--remote-debugging-pipe")
		Eventually(failure(second)).Should(MatchError("the browser crashed or was closed"))

		Expect(openPage("third").text()).To(Equal("third"))
		Expect(os.ReadDir(dir)).To(HaveLen(1))
		Expect(browser.Shutdown(context.Background())).To(Succeed())
		Expect(os.ReadDir(dir)).To(BeEmpty())
		Eventually(processesIn).WithArguments(dir).Should(BeEmpty())
	})

	It("may be a remote one, which is confined and left running", func() {
		dir := ownTemp()
		cmd := exec.Command(os.Getenv("HUMANISH_BROWSER"), "--headless", "--no-sandbox", "--disable-gpu", "--site-per-process",
			"--remote-debugging-port=0", "--user-data-dir="+dir+"/remote",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-features=AutofillServerCommunication")
		cmd.Env = proc.Env(map[string]string{"XDG_CONFIG_HOME": dir, "XDG_CACHE_HOME": dir})
		remote, err := proc.Start(cmd)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func(ctx SpecContext) error { return remote.Stop(ctx) })
		var port string
		Eventually(func() bool {
			content, _ := os.ReadFile(filepath.Join(dir, "remote", "DevToolsActivePort"))
			var whole bool
			port, _, whole = strings.Cut(string(content), "\n")
			return whole
		}).Should(BeTrue())
		there := func(o *browser.Options) { o.Settings.Remote = "http://127.0.0.1:" + port }

		other, contacts := undeclared()
		v := openSite(everyRoute(other, countDatagrams(new(atomic.Int32))), there, withFrames)
		v.sees("tried")
		Expect(v.picture().Bounds().Dx()).To(Equal(800))
		v.do(click("Popup"))
		Expect(v.events()).To(ContainElement("refused: " + other + " is not declared in Browser.Origins"))
		Expect(contacts.Load()).To(BeZero())

		Expect(browser.Shutdown(context.Background())).To(Succeed())

		By("driving frames in processes of their own, through the proxy")
		useFrames(there, func(o *browser.Options) { o.Dial = new(net.Dialer).DialContext })
	})
})

var _ = inBoth("A lab whose browser crashes", func() {
	It("fails and says so, and the next lab gets a new browser", func() {
		dir := ownTemp()
		page := site{"/": `<button onclick="say('Done')">Go</button>`}
		run, err := tryLab(labOf(page, labs.Rule(func(context.Context, labs.Request) (labs.Turn, error) {
			killIn(dir, "--remote-debugging-pipe")
			return labs.Turn{Actions: []labs.Action{click("Go")}}, nil
		})))
		Expect(err).To(MatchError(ContainSubstring("the browser crashed or was closed")))
		Expect(run.Participants[0].ReachedGoal()).To(BeFalse())
		Expect(runLab(labOf(page, labs.Script(click("Go"), labs.WaitFor(labs.Text("Done"))))).Verdict).To(Equal(labs.VerdictPass))
	})
})

var _ = Describe("A visible browser", Label("full"), func() {
	visible := func(o *browser.Options) { o.Settings.Visible = true }
	BeforeEach(func() { use(fullBrowser) })

	It("opens a window", func() {
		xvfb, xdotool := testenv.Program(GinkgoT(), "Xvfb"), testenv.Program(GinkgoT(), "xdotool")
		number, sink, err := os.Pipe()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(number.Close)
		cmd := exec.Command(xvfb, "-displayfd", "3", "-screen", "0", "1280x900x24", "-nolisten", "tcp")
		cmd.ExtraFiles = []*os.File{sink}
		screen, err := proc.Start(cmd)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func(ctx SpecContext) error { return screen.Stop(ctx) })
		Expect(sink.Close()).To(Succeed())
		display, err := bufio.NewReader(number).ReadString('\n')
		Expect(err).NotTo(HaveOccurred())
		GinkgoT().Setenv("DISPLAY", ":"+strings.TrimSpace(display))
		ownTemp()

		v := openPage(`<title>Watch me</title><button onclick="say('seen')">Go</button>`, visible, withFrames)
		v.do(click("Go"))
		Expect(v.observe().Text).To(HaveSuffix("seen"))
		Eventually(func() error { return exec.Command(xdotool, "search", "--name", "Watch me").Run() }).Should(Succeed())
	})

	It("needs a screen", func() {
		GinkgoT().Setenv("DISPLAY", "")
		GinkgoT().Setenv("WAYLAND_DISPLAY", "")
		_, err := tryOpen(serve(site{}), visible)
		Expect(err).To(MatchError(ContainSubstring("neither DISPLAY nor WAYLAND_DISPLAY is set")))
	})
})

var _ = Describe("Finding a browser", func() {
	program := func(dir, name, script string) string {
		path := filepath.Join(dir, name)
		Expect(os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700)).To(Succeed())
		return path
	}

	It("prefers HUMANISH_BROWSER, then the headless shell, and says what to install", func() {
		dir := GinkgoT().TempDir()
		GinkgoT().Setenv("PATH", dir)
		GinkgoT().Setenv("HUMANISH_BROWSER", "")
		Expect(browser.Find()).Error().To(MatchError(MatchRegexp("apt-get install chromium-headless-shell|snap install chromium")))
		for _, name := range []string{"google-chrome", "chromium-headless-shell"} {
			path := program(dir, name, "")
			Expect(browser.Find()).To(Equal(path))
		}
		GinkgoT().Setenv("HUMANISH_BROWSER", "google-chrome")
		Expect(browser.Find()).To(Equal(filepath.Join(dir, "google-chrome")))
		GinkgoT().Setenv("HUMANISH_BROWSER", "absent")
		Expect(browser.Find()).Error().To(MatchError(HavePrefix("HUMANISH_BROWSER does not name a program")))
	})

	It("tells why one did not start", func() {
		GinkgoT().Setenv("HUMANISH_BROWSER", program(GinkgoT().TempDir(), "broken", "echo libnss3.so is missing >&2; exit 127"))
		_, err := tryOpen(serve(site{}))
		Expect(err).To(MatchError(And(HavePrefix("the browser did not start"), HaveSuffix("libnss3.so is missing"))))
	})
})
