package labs

import "time"

// Sandbox is where a subject's commands run: [Bubblewrap], [Docker], [E2B] or [Host].
type Sandbox interface{ sandbox() }

// Bubblewrap isolates a world with Linux namespaces. It needs the bwrap program.
// Inside, this machine's system directories, Go toolchain and module cache are
// readable, and nothing else of it is.
type Bubblewrap struct {
	// ReadOnly lists further paths of this machine to make readable inside, at
	// the same place. Directories of PATH that lie within them stay on PATH.
	ReadOnly []string
}

// Docker runs a world in a container, through the docker program.
type Docker struct {
	// Image is a Linux image with /bin/sh. It is pulled if the daemon lacks it.
	// Its user and variables apply; its entry point does not.
	Image string
}

// E2B runs a world in a hosted sandbox. It needs E2B_API_KEY and costs money,
// which is estimated afterwards and which Caps do not limit.
type E2B struct {
	// Template defaults to "desktop" for a lab with a Desktop, else to "base",
	// which has no Go and 512 MiB.
	Template string
	// Timeout is when the service ends the sandbox, should this process fail to.
	// It covers set-up and sessions alike. The default is one hour.
	Timeout time.Duration
}

// Host is no sandbox at all: commands run on this machine, as this user.
type Host struct{}

func (Bubblewrap) sandbox() {}
func (Docker) sandbox()     {}
func (E2B) sandbox()        {}
func (Host) sandbox()       {}

// XDesktop is a desktop inside the sandbox, driven by pointer and keys and
// seen through screenshots. The sandbox needs Xvfb, xdotool, and a browser or,
// for a [Terminal], xterm.
type XDesktop struct {
	// Browser is "chrome", "chromium" or "firefox", with no fallback. The
	// default is the first of them that is installed.
	Browser string
}
