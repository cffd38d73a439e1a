package browser

import (
	"net/url"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/security"

	"github.com/humanishtest/humanish/internal/surface/browser/chrome"
	"github.com/humanishtest/humanish/internal/surface/confine"
)

// certificateError is the browser's question whether to go on despite a certificate.
type certificateError struct {
	EventID    int64  `json:"eventId"`
	RequestURL string `json:"requestURL"`
}

// trustLoopback accepts any certificate on loopback, and leaves the others checked.
// The commands that tell the two apart are deprecated, so cdproto lacks them, and
// they are used only where both kinds are declared.
func (s *Session) trustLoopback(session chrome.Session) {
	switch onLoopback, elsewhere := s.origins.TLS(); {
	case onLoopback && elsewhere:
		chrome.Send(session, security.Enable, cdp.Empty{})
		chrome.Send(session, cdp.Command[map[string]any, cdp.Empty]{Method: "Security.setOverrideCertificateErrors"}, map[string]any{"override": true})
	case onLoopback:
		chrome.Send(session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
}

func answerCertificateErrors(session chrome.Session, e chrome.Event) {
	chrome.On(e, cdp.Event[certificateError]{Method: "Security.certificateError"}, func(e certificateError) {
		action := "cancel"
		if u, err := url.Parse(e.RequestURL); err == nil && confine.Loopback(u.Hostname()) {
			action = "continue"
		}
		chrome.Send(session, cdp.Command[map[string]any, cdp.Empty]{Method: "Security.handleCertificateError"}, map[string]any{"eventId": e.EventID, "action": action})
	})
}
