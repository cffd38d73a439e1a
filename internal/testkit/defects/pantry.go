package defects

import (
	"io/fs"
	"maps"
	"net/http"

	"github.com/humanishtest/humanish/labs"
)

// defect is one whose signal says something.
func defect(name string, kind labs.SignalKind, says string) Defect {
	return Defect{Switch: name, What: says, Kinds: []labs.SignalKind{kind}, Names: says}
}

func site(name string, on Switches) *Site {
	apps, err := fs.Sub(files, "apps")
	must(err)
	return NewSite(apps, name, on)
}

// errands keeps its list in the browser.
func errands() App {
	return App{
		Name: "errands", New: func(on Switches) http.Handler { return site("errands.html", on).Page() },
		Defects: []Defect{
			defect("tickForgotten", labs.SignalNotSaved, "after a reload it is off"), defect("countStays", labs.SignalWrongList, "in all"), defect("sumStays", labs.SignalWrongList, "was the sum"),
			defect("costsAsText", labs.SignalWrongList, "order of text"), defect("complaintStays", labs.SignalStaleView, "corrected and saved"),
		},
	}
}

// pantries are one app with several sets of defects, each of which would hide another set's.
func pantries() []App {
	const list, effect, stale, unsaved = labs.SignalWrongList, labs.SignalWrongEffect, labs.SignalStaleView, labs.SignalNotSaved
	return []App{
		pantry("pantry-filters", nil,
			defect("searchDropsChip", list, "brings back"), defect("capitalsFirst", list, "capitals"), defect("tickByPlace", effect, "has taken its place"),
			defect("editWipesUsed", effect, `also turns "Used"`), defect("undoNotSent", unsaved, "still gone"), defect("optionsKept", stale, "offer"),
			defect("supplierLingers", stale, `in "Supplier"`), defect("tagsDrawn", labs.SignalLostInput, "for a tag")),
		pantry("pantry-forms", nil,
			defect("searchDropsOrder", list, "still marked as sorted"), defect("chipLosesRows", list, "which is marked"), defect("allButLast", effect, "ticks the other rows"),
			defect("editorLags", stale, "opens again with"), defect("totalJoins", list, "was the sum"), defect("asksAboutFirst", effect, "asks about"),
			defect("countedTwice", stale, "articles"), defect("refusedIsSaved", effect, "all the same")),
		pantry("pantry-loads", nil,
			defect("sortLosesBlanks", list, `sorted by "Supplier"`), defect("addedTwice", stale, "more than once"), defect("opensOnce", labs.SignalDeadControl, "once"),
			defect("optionsPileUp", list, "options twice"), defect("noFallback", labs.SignalBrokenLink, "loaded afresh")),
		pantry("pantry-rows", Switches{"rowButtons": true},
			defect("supplierNotListed", unsaved, "in the list it is"), defect("quotedIsDropped", unsaved, "without a complaint"),
			defect("useNotShown", stale, "still shows"), defect("addHidesFirst", stale, "brings back")),
		pantry("pantry-pages", Switches{"paged": true},
			defect("pageTooMany", list, "has no rows"), defect("previousSlips", list, "lead back"), defect("shelfNotShown", unsaved, "Shelf")),
	}
}

func pantry(name string, always Switches, defects ...Defect) App {
	return App{Name: name, Defects: defects, New: func(on Switches) http.Handler {
		on = maps.Clone(on)
		maps.Copy(on, always)
		s := site("pantry.html", on)
		if on["noFallback"] {
			s.Page()
		} else {
			s.Page("/orders")
		}
		s.Handle("POST /api/nowhere", status(http.StatusCreated))
		s.Table("/api/items", `[
			{"name": "Lentils", "shelf": "Top", "supplier": "Corner shop", "price": 3, "used": "weekly"},
			{"name": "bay leaves", "shelf": "Middle", "supplier": "", "price": 2, "used": "rarely"},
			{"name": "Olive oil", "shelf": "Cellar", "supplier": "Market stall", "price": 12, "used": "daily"},
			{"name": "Walnuts", "shelf": "Top", "supplier": "Farm gate", "price": 7, "used": "monthly"},
			{"name": "dried figs", "shelf": "Middle", "supplier": "", "price": 5, "used": "rarely"},
			{"name": "Rye flour", "shelf": "Cellar", "supplier": "Windmill", "price": 4, "used": "weekly"},
			{"name": "Honey", "shelf": "Middle", "supplier": "Neighbour", "price": 9, "used": "daily"},
			{"name": "Capers", "shelf": "Top", "supplier": "Deli", "price": 6, "used": "monthly"}]`)
		return s
	}}
}
