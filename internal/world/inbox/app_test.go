package inbox_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/smtp"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/humanishtest/humanish/internal/engine"
)

// asApp makes this test binary the sign-up app, on the port that it names.
const asApp = "HUMANISH_TEST_SIGNUP_PORT"

func TestMain(m *testing.M) {
	if port := os.Getenv(asApp); port != "" {
		app := signUp("http://localhost:"+port, net.JoinHostPort(os.Getenv("MAIL_HOST"), os.Getenv("MAIL_PORT")), os.Getenv("SMS_URL"))
		log.Fatal(http.ListenAndServe("127.0.0.1:"+port, app))
	}
	status := m.Run()
	if err := engine.Shutdown(context.Background()); err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

// signUp is an app that mails a link by SMTP, and then texts a code through Twilio's API.
func signUp(origin, smtpAddress, smsURL string) http.Handler {
	token := rand.Text()
	code := fmt.Sprintf("%03d%03d", token[0], token[1])
	mux := http.NewServeMux()
	// An answer is a page, or the path to go on to.
	page := func(pattern string, answer func(*http.Request) (string, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, err := answer(r)
			if err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
			if strings.HasPrefix(body, "/") {
				http.Redirect(w, r, body, http.StatusSeeOther)
				return
			}
			fmt.Fprint(w, "<!doctype html><title>Sign up</title>", body)
		})
	}
	form := func(action, label string) string {
		return fmt.Sprintf(`<form method=post action=%s><label>%s <input name=value></label><button>Continue</button></form>`, action, label)
	}
	page("GET /{$}", func(*http.Request) (string, error) { return form("/mail", "E-mail"), nil })
	page("POST /mail", func(r *http.Request) (string, error) {
		message := fmt.Sprintf("Subject: Private subject\r\nContent-Type: text/html\r\n\r\n<p>Private words</p><a href=\"%s/confirm/%s\">Confirm</a>", origin, token)
		return "Check your inbox", smtp.SendMail(smtpAddress, nil, "app@example.test", []string{r.FormValue("value")}, []byte(message))
	})
	page("GET /confirm/"+token, func(*http.Request) (string, error) { return form("/text", "Phone"), nil })
	page("POST /text", func(r *http.Request) (string, error) {
		text := url.Values{"To": {r.FormValue("value")}, "Body": {"Your code is " + code}}
		res, err := http.Post(smsURL+"/2010-04-01/Accounts/AC1/Messages.json", "", strings.NewReader(text.Encode()))
		if err != nil {
			return "", err
		}
		return "/code", res.Body.Close()
	})
	page("GET /code", func(*http.Request) (string, error) { return form("/code", "Code"), nil })
	page("POST /code", func(r *http.Request) (string, error) {
		return map[bool]string{true: "Welcome aboard", false: "Wrong code"}[r.FormValue("value") == code], nil
	})
	return mux
}
