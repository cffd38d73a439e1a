package replay_test

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"net/smtp"
	"regexp"
	"strings"
	"testing"
	"time"

	"gotest.tools/v3/assert"

	"github.com/humanishtest/humanish/internal/testkit/testenv"
	"github.com/humanishtest/humanish/labs"
)

// signUp mails a link, and then a code, to whoever asks. Both differ in each world.
func signUp(_ context.Context, w *labs.World) (http.Handler, error) {
	token, code := rand.Text(), fmt.Sprint(100000+mathrand.IntN(900000))
	s := &site{pages: map[string]string{
		"/":                 `<form action="/join"><input name="to" aria-label="E-mail"></form>`,
		"/join":             `<p>Look in your inbox.</p>`,
		"/confirm/" + token: `<input aria-label="Code" onchange="tell(this.value == ` + code + `)">`,
	}}
	w.Value = s
	return http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			text := fmt.Sprintf("To: %s\r\nSubject: Confirm\r\n\r\nOpen %s/confirm/%s to confirm.\r\nYour code is %s.\r\n", to, w.URL, token, code)
			server := net.JoinHostPort(w.Vars["SMTP_HOST"], w.Vars["SMTP_PORT"])
			if err := smtp.SendMail(server, nil, "app@example.test", []string{to}, []byte(text)); err != nil {
				http.Error(rw, err.Error(), http.StatusBadGateway)
			}
		}
		s.ServeHTTP(rw, r)
	}), nil
}

// The participant copies what it reads, as a model does, and knows no placeholder.
func TestAMailedLinkAndCodeAreVariables(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	var code string
	lab := pageLab(t, nil, told("true"))
	lab.Subject, lab.Mail = labs.App(signUp), &labs.Mail{}
	lab.Actor = labs.Rule(func(_ context.Context, req labs.Request) (labs.Turn, error) {
		find := func(pattern, text string) string { return regexp.MustCompile(pattern).FindString(text) }
		switch req.Turn {
		case 1:
			return labs.Turn{Actions: []labs.Action{
				labs.Fill(labs.Field("E-mail"), find(`\S+@example\.test`, req.Instructions)), labs.Press("Enter"),
				labs.Visit(strings.TrimRight(find(`http://\S+`, req.Instructions), ".,")),
			}}, nil
		case 2:
			code = strings.TrimPrefix(find(`code is \d+`, req.Observation.Text), "code is ")
			return labs.Turn{Actions: []labs.Action{labs.Click(labs.Link(find(`http://\S+`, req.Observation.Text)))}}, nil
		case 3:
			return labs.Turn{Actions: []labs.Action{labs.Fill(labs.Field("Code"), code), labs.Press("Tab")}}, nil
		}
		return labs.Turn{Done: true}, nil
	})
	reach(t, lab, labs.ModeLive)
	assertHas(t, contents(lab), "{{EMAIL}}", "{{INBOX}}", "{{MAIL_LINK}}", "{{MAIL_CODE}}")
	assert.Assert(t, !strings.Contains(contents(lab), "127.0.0.1"), contents(lab))
	reach(t, lab, labs.ModeReplay)
}

// board shows each thing that it has been told as a row, with a button to approve it.
func board(_ context.Context, w *labs.World) (http.Handler, error) {
	s := &site{pages: map[string]string{"/": `<input aria-label="Title" onchange="tell(this.value)">`}}
	w.Value = s
	return http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		s.ServeHTTP(rw, r)
		if r.URL.Path != "/queue" {
			return
		}
		if heard := s.heard(); len(heard) > 0 {
			fmt.Fprintf(rw, `<ul><li><span>%s</span><button onclick="tell('approved')">Approve</button></li></ul>`, heard[0])
		} else {
			fmt.Fprint(rw, `<meta http-equiv="refresh" content="1">Nothing yet.`)
		}
	}), nil
}

func TestASharedWorldReplays(t *testing.T) {
	testenv.Browser(t)
	t.Parallel()
	toldAtLeast := func(n int) labs.Condition {
		return labs.WorldSatisfies(fmt.Sprint("the board was told ", n), func(_ context.Context, w *labs.World) (bool, error) {
			return len(w.Value.(*site).heard()) >= n, nil
		})
	}
	together(t, map[string]int{"in turn": 1, "at once": 2}, func(t *testing.T, concurrency int) {
		lab := labs.Lab{
			ID: "board", Subject: labs.App(board), Recording: tempRecording(t), Concurrency: concurrency,
			SharedWorld: &labs.SharedWorld{Checkpoints: []labs.Checkpoint{{Name: "board", Read: func(_ context.Context, w *labs.World) (string, error) {
				return fmt.Sprint(w.Value.(*site).heard()), nil
			}}}},
			Participants: []labs.Participant{
				{ID: "author", StopWhen: toldAtLeast(1), Actor: inOrder(row(1), labs.Type("Post {{UNIQUE}}"), labs.Press("Tab"))},
				{ID: "reviewer", StopWhen: toldAtLeast(2), Entry: "/queue", Actor: inOrder(labs.Action{Kind: labs.ActionClick, Target: labs.Button("Approve"), Wait: time.Minute})},
			},
		}
		reach(t, lab, labs.ModeLive)
		assert.Equal(t, read(t, lab).Journeys[1].Steps[0].Within, "Post {{UNIQUE}}")
		reach(t, lab, labs.ModeReplay)
	})
}
