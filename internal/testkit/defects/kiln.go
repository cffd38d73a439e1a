package defects

import (
	"net/http"

	"github.com/humanishtest/humanish/labs"
)

// kiln is an app in one page, with a bar of filters, an editor and two forms of settings.
func kiln() App {
	const list, effect, unsaved = labs.SignalWrongList, labs.SignalWrongEffect, labs.SignalNotSaved
	defects := []Defect{
		defect("potterIgnored", list, `in "Potter" lists all`), defect("lastDayLost", list, `"To" to \S+, the list lacks`), defect("dearestFirst", list, "low to high"),
		defect("countOfAll", list, "results"), defect("absenceStays", labs.SignalStaleView, "No pieces"), defect("selectsHidden", effect, "selected"),
		defect("searchDoubles", list, "twice"), defect("glazeStays", unsaved, "Glaze"), defect("thousandsLost", unsaved, "Price"), defect("markWipesForm", labs.SignalLostInput, "Add a mark"),
		defect("firingClosesStudio", effect, "Open to visitors"), defect("followForgotten", unsaved, "the studio"),
	}
	return App{Name: "kiln", Defects: defects, New: func(on Switches) http.Handler {
		s := site("kiln.html", on).Page("/studio")
		s.Table("/api/studio", `[{"motto": "Made by hand", "open": true, "kiln": "Old Smoky"}]`)
		s.Table("/api/pieces", `[
			{"name": "Tea bowl", "potter": "North bench", "day": "2026-03-14", "glaze": "Shino", "price": 24},
			{"name": "Milk jug", "potter": "Window seat", "day": "2026-02-20", "glaze": "Celadon", "price": 31.5},
			{"name": "Soup plate", "potter": "North bench", "day": "2026-04-17", "glaze": "Tenmoku", "price": 18},
			{"name": "Bud vase", "potter": "Evening class", "day": "2026-01-23", "glaze": "Celadon", "price": 42},
			{"name": "Salt pot", "potter": "Window seat", "day": "2026-04-29", "glaze": "", "price": 9}]`)
		return s
	}}
}
