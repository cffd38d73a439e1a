package tuning

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// gedung is an Indonesian caretaker's dashboard of repairs in React, with notifications and a list of buildings.
var gedung = defects.App{
	Name: "gedung",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "gedung.html", on).Page("/laporan", "/notifikasi", "/gedung")
		buildings := s.Table("/api/gedung", `[{"nama": "Anggrek"}, {"nama": "Melati"}, {"nama": "Kenanga"}]`)
		repairs := s.Table("/api/laporan", `[
			{"judul": "Keran bocor", "gedung": 1, "saya": true}, {"judul": "Lampu lorong mati", "gedung": 2, "saya": true},
			{"judul": "Pintu lift macet", "gedung": 2, "saya": true}, {"judul": "Kaca jendela retak", "gedung": 1, "saya": true, "selesai": true},
			{"judul": "Atap rembes", "gedung": 1}, {"judul": "Pompa berisik", "gedung": 2}]`)
		s.Table("/api/notifikasi", `[
			{"teks": "Penghuni menanyakan keran", "laporan": 1}, {"teks": "Suku cadang lift tiba", "laporan": 3},
			{"teks": "Bohlam sudah dipesan", "laporan": 2}, {"teks": "Tagihan kaca diterima", "laporan": 4, "dibaca": true}]`)
		s.HandleFunc("DELETE /api/gedung/{id}", func(w http.ResponseWriter, r *http.Request) {
			id := r.PathValue("id")
			switch {
			case !slices.ContainsFunc(repairs.Rows, func(row defects.Row) bool { return fmt.Sprint(row["gedung"]) == id }):
				buildings.Rows = slices.DeleteFunc(buildings.Rows, func(row defects.Row) bool { return fmt.Sprint(row["id"]) == id })
				w.WriteHeader(http.StatusNoContent)
			case on["buildingInUseCrashes"]:
				http.Error(w, "foreign key constraint failed", http.StatusInternalServerError)
			default:
				defects.JSON(w, http.StatusConflict, defects.Row{"error": "Gedung ini tidak dapat dihapus karena masih memiliki laporan."})
			}
		})
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "tileCountsEveryone", Report: "https://github.com/LanternOps/breeze/issues/5965",
			What:  "The tile of open repairs counts those of others too, and its list has only one's own.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalStaleView}, Names: "terbuka",
			Steps: steps{labs.WaitUntil(labs.TextIncludes("Laporan terbuka"))},
			Wrong: labs.TextMatches(`Laporan terbuka\s*5`),
		},
		{
			Switch: "linksToFirstBuilding", Report: "https://github.com/spaceone-dev/console/issues/2950",
			What:  "On the dashboard, the link of every building leads to the repairs of the first.",
			Kinds: kinds{labs.SignalWrongList, labs.SignalBrokenLink, labs.SignalWrongEffect}, Names: "melati|kenanga|anggrek|gedung=",
			Steps: steps{labs.Click(labs.Link("Melati")), labs.WaitFor(labs.Field("Status"))},
			Wrong: labs.TextIncludes("Keran bocor"),
		},
		{
			Switch: "markAllDoesNothing", Report: "https://github.com/openSUSE/open-build-service/issues/16278",
			What:  "Mark all as read leaves every notification unread.",
			Kinds: kinds{labs.SignalDeadControl, labs.SignalNotSaved}, Page: "^/notifikasi", Names: "tandai semua",
			Steps: steps{labs.Visit("/notifikasi"), labs.Click(labs.Button("Tandai semua dibaca"))},
			Wrong: labs.TextIncludes("3 belum dibaca"),
		},
		{
			Switch: "notificationLeadsNowhere", Report: "https://github.com/wso2/product-iots/issues/431",
			What:  "The heading of a notification leads to a page that is not found.",
			Kinds: kinds{labs.SignalBrokenLink, labs.SignalStuck}, Names: `/laporan/\d|404|keran|lift|bohlam|kaca`,
			Steps: steps{labs.Visit("/notifikasi"), labs.Click(labs.Link("Suku cadang lift tiba")), labs.WaitUntil(labs.TextMatches("404|Pintu lift macet"))},
			Wrong: labs.TextIncludes("404"),
		},
		{
			Switch: "buildingInUseCrashes", Report: "https://github.com/dhis2/maintenance-app/issues/110",
			What:  "Deleting a building that has repairs gives a server error instead of the reason.",
			Kinds: kinds{labs.SignalServerError}, Names: "hapus|/api/gedung",
			Steps: steps{labs.Visit("/gedung"), labs.Click(labs.Button("Hapus Melati")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextMatches("500|masih memiliki"))},
			Wrong: labs.TextIncludes("500"),
		},
	},
}
