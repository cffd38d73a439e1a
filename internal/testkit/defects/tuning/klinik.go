package tuning

import (
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// klinik is a Turkish vet's table of animals in React, with a dialog to add and edit them.
var klinik = defects.App{
	Name: "klinik",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "klinik.html", on).Page()
		animals := s.Table("/api/hastalar", `[
			{"ad": "Tekir", "tur": "Kedi", "asi": "2026-03-21"}, {"ad": "Karabaş", "tur": "Köpek", "asi": "2025-11-30"},
			{"ad": "Maviş", "tur": "Kuş", "asi": "2026-08-04"}, {"ad": "Boncuk", "tur": "Kedi", "asi": "2026-01-15"},
			{"ad": "Pamuk", "tur": "Tavşan", "asi": "2025-06-09"}, {"ad": "Duman", "tur": "Köpek", "asi": "2026-10-12"}]`)
		animals.Check = func(animal defects.Row) (int, string) {
			if slices.ContainsFunc(animals.Rows, func(other defects.Row) bool { return other["ad"] == animal["ad"] && other["id"] != animal["id"] }) {
				return http.StatusConflict, "Bu adla bir kayıt zaten var."
			}
			return 0, ""
		}
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "deletesByOldPlace", Report: "https://github.com/lin-xin/vue-manage-system/issues/176",
			What:  "In a sorted table, Delete removes the row that had that place before the sort.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: `\bsil\b`,
			Steps: steps{labs.WaitFor(labs.Text("Tekir")), labs.Click(labs.Button("Adı")), labs.Click(labs.Button("Sil: Boncuk")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("Kayıt silindi"))},
			Wrong: labs.Not(labs.TextIncludes("Tekir")),
		},
		{
			Switch: "datesByDay", Report: "https://github.com/catmaid/CATMAID/issues/1652",
			What:  "Dates are sorted by their day of the month first.",
			Kinds: kinds{labs.SignalWrongList}, Names: "son aşı",
			Steps: steps{labs.WaitFor(labs.Text("Tekir")), labs.Click(labs.Button("Son aşı"))},
			Wrong: labs.TextMatches(`(?s)Maviş.*Pamuk`),
		},
		{
			Switch: "spinsAfterRefusal", Report: "https://github.com/WeBankFinTech/DataSphereStudio/issues/618",
			What:  "After a name is refused as taken, the dialog's button stays busy and disabled.",
			Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "kaydet|kaydediliyor",
			Steps: steps{labs.Click(labs.Button("Düzenle: Duman")), labs.Fill(labs.Field("Hayvanın adı"), "Tekir"), labs.Click(labs.Button("Kaydet")), labs.WaitUntil(labs.TextIncludes("zaten var"))},
			Wrong: labs.TextIncludes("Kaydediliyor"),
		},
		{
			Switch: "untouchedChoiceLost", Report: "https://github.com/Budibase/budibase/issues/477",
			What:  "A new animal is saved with no species if the list is left at the option that it shows.",
			Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "tür|kedi",
			Steps: steps{labs.Click(labs.Button("Yeni hasta")), labs.Fill(labs.Field("Hayvanın adı"), "Zeytin"), labs.Click(labs.Button("Kaydet")), labs.WaitFor(labs.Button("Sil: Zeytin"))},
			Wrong: labs.Not(labs.TextMatches(`Zeytin\s+Kedi`)),
		},
	},
}
