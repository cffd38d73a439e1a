package labs

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/base/labfile"
)

func (b *builder) signIn(key string, in labfile.SignIn) SignIn {
	return SignIn{
		Cookies: cookiesOf(in.Cookies), LocalStorage: in.LocalStorage, Headers: in.Headers,
		Username: in.Username, Password: in.Password, Steps: b.steps(key+".steps", in.Steps, "/"),
	}
}

func cookiesOf(in []labfile.Cookie) []*http.Cookie {
	var cookies []*http.Cookie
	for _, c := range in {
		cookies = append(cookies, &http.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HttpOnly: c.HTTPOnly})
	}
	return cookies
}
