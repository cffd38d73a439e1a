package counted

import (
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/humanishtest/humanish/internal/testkit/defects"
)

var sound = []defects.App{
	// Names sort naturally, sizes by their unit, and blanks last in both directions.
	defects.Sound(files, "s1", func(*defects.Site) {}),
	// It shows code, file names and the words of programs on purpose.
	defects.Sound(files, "s2", func(*defects.Site) {}),
	// It answers late, through a socket.
	{Name: "s3", New: func(defects.Switches) http.Handler {
		s := defects.NewSite(files, "s3.html", nil).Page()
		s.Table("/lines", `[{"text": "The ferry leaves at six."}]`)
		mux := http.NewServeMux()
		mux.Handle("/", s)
		mux.HandleFunc("/socket", echoLate)
		return mux
	}},
	// Equal lines are merged, and a quantity is limited by the stock.
	defects.Sound(files, "s4", func(s *defects.Site) { s.Table("/order", `[{"lines": {"Bolt M6": 20}}]`) }),
	// What is typed is shown in another form: an amount and a date in German, and Markdown as HTML.
	defects.Sound(files, "s5", func(s *defects.Site) {
		s.Table("/beleg", `[{"betrag": 1234.5, "datum": "2027-03-04", "text": "Miete für **März**"}]`)
	}),
}

func echoLate(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	for {
		kind, message, err := conn.Read(r.Context())
		if err != nil {
			return
		}
		time.Sleep(600 * time.Millisecond)
		_ = conn.Write(r.Context(), kind, message)
	}
}
