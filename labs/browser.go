package labs

import (
	"net/http"
	"time"
)

// Browser adjusts the browser in which participants use the subject. Each
// participant has a context of its own, which reaches the subject's origin and
// Origins, and nothing else.
type Browser struct {
	// Origins are further origins that pages may reach, such as a CDN or a
	// sign-in provider. One that is not on loopback needs Lab.AllowPublicTargets.
	Origins []string
	// Files are the only files that a participant can upload.
	Files []string

	// Cookies are set before the first page loads. Their values are treated as
	// secrets, and may name secrets and variables as those of [SignIn] do.
	Cookies []*http.Cookie
	// SetUp is performed before the session begins, and not under a participant's
	// KeyboardOnly or ScreenReader. A step that fails is a harness fault, and so
	// is a {{NAME}} in capitals that has no value.
	SetUp []Action

	// Locale is a language tag such as "de-DE", TimeZone an IANA name, and
	// ColorScheme "light" or "dark".
	Locale, TimeZone, ColorScheme string
	// Camera is "synthetic" or the path of a .y4m file.
	Camera string
	// GrantMedia grants pages the camera without asking.
	GrantMedia bool

	// Visible shows the browser's window, for debugging.
	Visible bool
	// SlowMotion is a wait before each action, so that the eye can follow, and
	// HoldOnFailure keeps the window of a participant that missed its goal open
	// until you close it. Both need Visible.
	SlowMotion    time.Duration
	HoldOnFailure bool
	// Remote is the DevTools address of a browser that is already running.
	Remote string
}

// Limits restrict a participant's input and perception. The browser enforces
// them and the bundle records them.
type Limits struct {
	// KeyboardOnly refuses pointer actions. A click on a named control is done
	// with Tab and Enter, and fails if the keyboard cannot reach the control.
	KeyboardOnly bool
	// ScreenReader gives the participant the accessibility tree and no pixels.
	// It implies KeyboardOnly.
	ScreenReader bool
	// Zoom is the page zoom: 2 is 200%.
	Zoom float64
	// Vision is "protanopia", "deuteranopia", "tritanopia" or "achromatopsia".
	Vision string
	// Network is "slow-3g", "fast-3g" or "slow-4g".
	Network string
}
