package labs

import (
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// SignIn makes a participant start signed in. Use whichever parts the app needs.
//
// In every value, {{NAME}} stands for a secret or for one of World.Vars, such as
// a token that the world's set-up made. Any other name is a harness fault. The
// password, and other values of eight characters or more, are treated as secrets.
type SignIn struct {
	// Cookies are set after Browser.Cookies, before the first page loads.
	Cookies []*http.Cookie
	// LocalStorage is set once for the subject's origin, before the first page loads.
	LocalStorage map[string]string
	// Headers are added to HTTP requests to the subject's origin, and to no other.
	// A WebSocket does not get them, and a page's own Authorization header stays.
	Headers map[string]string
	// Username and Password are sent in the same way, as basic authentication.
	Username, Password string
	// Steps are performed before Browser.SetUp. As there, a step that fails is a
	// harness fault, and Limits.KeyboardOnly and ScreenReader do not apply. If
	// the participant has an Entry, it then goes there again.
	Steps []Action
}

func (s SignIn) isZero() bool { return reflect.ValueOf(s).IsZero() }

var headerName = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")

func (c *checker) signIn(at string, s SignIn) {
	c.refuseIf(!s.isZero() && !c.lab.usesBrowser(), at, "needs this machine's browser; remove it")
	for i, cookie := range s.Cookies {
		c.refuseIf(cookie == nil || blank(cookie.Name), item(at+".Cookies", i), "has no name; give it one")
	}
	names := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		lower := strings.ToLower(name)
		own := slices.Contains([]string{"host", "content-length", "connection", "keep-alive", "te", "trailer", "transfer-encoding", "upgrade"}, lower)
		// A name that is refused may be a whole header, so it is not repeated.
		c.refuseIf(!headerName.MatchString(name), at+".Headers", "has a name that no header can have; write the name alone, such as Authorization")
		c.refuseIf(own || strings.HasPrefix(lower, "proxy-"), at+".Headers", "cannot set a Host, Proxy or connection header, which the browser sets itself")
		c.refuseIf(lower == "cookie", at+".Headers", "cannot set Cookie; give cookies beside the headers")
		c.refuseIf(lower == "authorization" && s.Username+s.Password != "", at+".Headers", "sets Authorization, and so does the user name; keep one")
		if headerName.MatchString(name) {
			c.unique(at+".Headers", name, names)
		}
	}
	c.refuseIf(strings.Contains(s.Username, ":"), at+".Username", "cannot hold a colon; give the password by itself")
	c.steps(at+".Steps", s.Steps)
}
