package redact

import "strings"

// rule recognises one kind of sensitive text by a literal anchor and what
// stands around it. No match crosses a quotation mark, so JSON syntax cannot
// complete one.
type rule struct {
	kind, mask string
	anchor     string // at least three bytes
	anyCase    bool
	// match is given the anchor's bounds. Even when it fails, end says how far
	// there is no need to try again.
	match func(s string, at, after int) (start, end int, ok bool)
}

func (r *rule) anchoredAt(s string, at int) bool {
	text := s[at:min(len(s), at+len(r.anchor))]
	return text == r.anchor || r.anyCase && strings.EqualFold(text, r.anchor)
}

var rules = [...]rule{
	key("an OpenAI or Anthropic key", "sk-", base64URL, 20),
	key("an E2B key", "e2b_", alphanumeric, 16),
	key("a GitHub token", "ghp_", word, 20),
	key("a GitHub token", "gho_", word, 20),
	key("a GitHub token", "ghu_", word, 20),
	key("a GitHub token", "ghs_", word, 20),
	key("a GitHub token", "ghr_", word, 20),
	key("a GitHub token", "github_pat_", word, 20),
	key("an AWS access key", "AKIA", upperDigits, 16),
	key("an AWS access key", "ASIA", upperDigits, 16),
	key("a Google API key", "AIza", base64URL, 20),
	key("a live Stripe key", "sk_live_", alphanumeric, 16),
	key("a live Stripe key", "rk_live_", alphanumeric, 16),
	key("a Hugging Face token", "hf_", alphanumeric, 20),
	key("an npm token", "npm_", alphanumeric, 30),
	{"a Slack token", MaskSecret, "xox", false, slackToken},
	{"a JSON web token", MaskSecret, "eyJ", false, webToken},
	{"a private key", MaskSecret, "-----BEGIN ", false, privateKey},
	{"a URL with a password, or of a sandbox", MaskSecret, "://", false, sensitiveURL},
	{"an npm token", MaskSecret, "_authtoken", true, npmSetting},
	{"a bearer token", MaskSecret, "bearer", true, bearerToken},
	{"a temporary path", MaskLocalPath, "/tmp/", false, unixPath(anyPath)},
	{"a temporary path", MaskLocalPath, "/var/folders/", false, unixPath(anyPath)},
	{"a temporary path", MaskLocalPath, "/private/var/", false, unixPath(anyPath)},
	{"a temporary path", MaskLocalPath, "/private/tmp/", false, unixPath(anyPath)},
	{"a home path", MaskLocalPath, "/Users/", false, unixPath(macHome)},
	{"a home path", MaskRuntimePath, "/home/", false, unixPath(linuxHome)},
	{"a home path", MaskRuntimePath, "/root/", false, unixPath(namesFiles)},
	{"a home path", MaskLocalPath, `\Users\`, false, windowsHome},
}

// Each rule has one bit of a uint32.
var _ [32 - len(rules)]struct{}

// class is a set of bytes.
type class [256]bool

func classOf(members string) *class {
	var c class
	for i := range len(members) {
		c[members[i]] = true
	}
	return &c
}

// classBut holds every printable byte but those given.
func classBut(others string) *class {
	var c class
	for b := int('!'); b < len(c); b++ {
		c[b] = b != 0x7f && strings.IndexByte(others, byte(b)) < 0
	}
	return &c
}

func (c *class) has(b byte) bool { return c[b] }

// skip returns the end of the run of members that starts at i.
func (c *class) skip(s string, i int) int {
	for i < len(s) && c[s[i]] {
		i++
	}
	return i
}

// skipBack returns the start of the run of members that ends at i, looking at
// no more than limit bytes.
func (c *class) skipBack(s string, i, limit int) int {
	for floor := max(0, i-limit); i > floor && c[s[i-1]]; {
		i--
	}
	return i
}

const (
	digits  = "0123456789"
	uppers  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters = uppers + "abcdefghijklmnopqrstuvwxyz"
)

var (
	hexDigits    = classOf(digits + "abcdefABCDEF")
	upperDigits  = classOf(uppers + digits)
	alphanumeric = classOf(letters + digits)
	word         = classOf(letters + digits + "_")
	base64URL    = classOf(letters + digits + "_-")
	tokenBytes   = classOf(letters + digits + "_-.~+/=")
	schemeBytes  = classOf(letters + digits + "+")
	armorBytes   = classOf(uppers + digits + " ")
	keyBodyBytes = classOf(letters + digits + "+/=\r\n\\")
	colourBytes  = classOf(digits + ";")
	blanks       = classOf(" \t")
	backslashes  = classOf(`\`)
	urlBytes     = classBut("\"`<>\\")
	hostBytes    = classBut("\"`<>\\/?#")
)

// startsWord reports whether i follows no letter or digit, not counting one
// that ends an escape or a terminal's colour code.
func startsWord(s string, i int) bool {
	if i == 0 {
		return true
	}
	before := s[i-1]
	if before == '\\' {
		return strings.IndexByte("bfnrt", s[i]) < 0 || i > 1 && s[i-2] == '\\'
	}
	if !alphanumeric.has(before) {
		return true
	}
	if before == 'm' {
		if j := colourBytes.skipBack(s, i-1, 24); j > 0 && s[j-1] == '[' {
			return true
		}
	}
	return i > 1 && s[i-2] == '\\' && strings.IndexByte("nrt", before) >= 0 ||
		i > 2 && s[i-3] == '%' && hexDigits.has(s[i-2]) && hexDigits.has(before)
}

// key is the rule for a prefix followed by at least some bytes of a class.
func key(kind, prefix string, body *class, least int) rule {
	return rule{kind, MaskSecret, prefix, false, func(s string, at, after int) (int, int, bool) {
		if !startsWord(s, at) {
			return 0, 0, false
		}
		end := body.skip(s, after)
		return at, end, end-after >= least
	}}
}

func slackToken(s string, at, after int) (int, int, bool) {
	if after+2 > len(s) || strings.IndexByte("abeoprs", s[after]) < 0 || s[after+1] != '-' || !startsWord(s, at) {
		return 0, 0, false
	}
	end := base64URL.skip(s, after)
	return at, end, end-after >= 12
}

func webToken(s string, at, after int) (int, int, bool) {
	if !startsWord(s, at) {
		return 0, 0, false
	}
	header := base64URL.skip(s, after)
	end := header
	for range 2 {
		if header-after < 5 || end == len(s) || s[end] != '.' || base64URL.skip(s, end+1)-end <= 5 {
			return 0, header, false
		}
		end = base64URL.skip(s, end+1)
	}
	return at, end, true
}

// keyArmor returns the end of "... PRIVATE KEY-----" at i, or -1.
func keyArmor(s string, i int) int {
	end := armorBytes.skip(s, i)
	if !strings.Contains(s[i:end], "PRIVATE KEY") || !strings.HasPrefix(s[end:], "-----") {
		return -1
	}
	return end + len("-----")
}

// privateKey takes the key's body with its header.
func privateKey(s string, at, after int) (int, int, bool) {
	body := keyArmor(s, after)
	if body < 0 {
		return 0, 0, false
	}
	if i := strings.Index(s[body:], "-----"); i >= 0 && strings.HasPrefix(s[body+i:], "-----END ") {
		if end := keyArmor(s, body+i+len("-----END ")); end > 0 {
			return at, end, true
		}
	}
	return at, keyBodyBytes.skip(s, body), true
}

// sensitiveURL matches a URL that holds a password or names a hosted sandbox.
func sensitiveURL(s string, at, after int) (int, int, bool) {
	start, end := schemeBytes.skipBack(s, at, 24), hostBytes.skip(s, after)
	host, password := s[after:end], ""
	if i := strings.LastIndexByte(host, '@'); i >= 0 {
		_, password, _ = strings.Cut(host[:i], ":")
		host = host[i+1:]
	}
	isPlaceholder := strings.HasPrefix(password, "{{") && strings.HasSuffix(password, "}}")
	host = strings.ToLower(host)
	isSandbox := strings.Contains(host, ".e2b.app") || strings.Contains(host, ".e2b.dev")
	if (password == "" || isPlaceholder) && !isSandbox {
		return 0, 0, false
	}
	return start, urlBytes.skip(s, end), true
}

func npmSetting(s string, at, after int) (int, int, bool) {
	i := blanks.skip(s, after)
	if i == len(s) || s[i] != '=' {
		return 0, 0, false
	}
	i = blanks.skip(s, i+1)
	end := tokenBytes.skip(s, i)
	return at, end, end-i >= 8
}

func bearerToken(s string, at, after int) (int, int, bool) {
	i := blanks.skip(s, after)
	if i == after || !startsWord(s, at) {
		return 0, 0, false
	}
	if end := tokenBytes.skip(s, i); end-i >= 24 {
		return at, end, true
	}
	return 0, 0, false
}
