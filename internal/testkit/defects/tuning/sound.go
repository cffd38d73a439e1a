package tuning

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
)

// sound has apps with nothing wrong, each of which does what a defect might.
var sound = []defects.App{
	// It trims, rounds and reformats what is entered.
	defects.Sound(files, "tidy", func(s *defects.Site) {
		s.Table("/supplier", `[{"name": "Fenwick Paper", "email": "orders@fenwick.example", "code": "FEN-1", "phone": "02079460100", "discount": 5}]`).Check = tidy
	}),
	// It never shows a secret again.
	defects.Sound(files, "secrets", func(s *defects.Site) {
		s.Table("/relay", `[{"host": "mail.example.test", "hint": "x9Qa"}]`).Check = func(row defects.Row) (int, string) {
			if key, _ := row["key"].(string); key != "" {
				runes := []rune(key)
				row["hint"] = string(runes[max(0, len(runes)-4):])
			}
			delete(row, "key")
			delete(row, "password")
			return 0, ""
		}
	}),
	// Closing the editor keeps a draft.
	defects.Sound(files, "drafts", func(s *defects.Site) { s.Table("/posts", `[{"text": "The lift is working again."}]`) }),
	// What is deleted is still listed, in the trash.
	defects.Sound(files, "trash", func(s *defects.Site) {
		s.Table("/files", `[{"name": "Budget.ods"}, {"name": "Minutes.odt"}, {"name": "Logo.svg"}, {"name": "Old plan.pdf", "trashed": true}]`)
	}, "/trash"),
	// What is sent waits for approval, and is not shown.
	defects.Sound(files, "approval", func(s *defects.Site) {
		s.Table("/queue", `[]`)
	}),
	// A pinned row stays first, and priorities sort by rank.
	defects.Sound(files, "pinned", func(*defects.Site) {}),
	// The search looks at what the rows do not show, and a reload forgets it.
	defects.Sound(files, "directory", func(*defects.Site) {}),
	// Counts are capped or rounded, and a list shows only its newest rows.
	defects.Sound(files, "badge", func(s *defects.Site) { s.Table("/state", `[{"read": []}]`) }),
	// A clock, a tip and a count of visits differ at every load.
	defects.Sound(files, "lobby", func(s *defects.Site) {
		s.Table("/desk", `[{"greeting": "Welcome to the studio"}]`)
		visits := 1040
		s.HandleFunc("GET /visits", func(w http.ResponseWriter, _ *http.Request) {
			visits++
			defects.JSON(w, http.StatusOK, visits)
		})
	}),
	// A job ends later, which the page learns by polling; a preview follows a timer.
	defects.Sound(files, "jobs", func(s *defects.Site) {
		s.Table("/exports", `[{"title": "March orders", "ready": 0}]`).Check = func(row defects.Row) (int, string) {
			row["ready"] = time.Now().Add(1500 * time.Millisecond).UnixMilli()
			return 0, ""
		}
	}),
}

func tidy(row defects.Row) (int, string) {
	text := func(key string) string { return strings.Join(strings.Fields(fmt.Sprint(row[key])), " ") }
	row["name"], row["email"], row["code"] = text("name"), strings.ToLower(text("email")), strings.ToUpper(text("code"))
	row["phone"] = strings.NewReplacer(" ", "", "-", "", "(", "", ")", "").Replace(text("phone"))
	discount, _ := row["discount"].(float64)
	row["discount"] = math.Round(discount)
	return 0, ""
}
