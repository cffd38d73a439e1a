package tuning

import (
	"net/http"
	"slices"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// dokumenty is a Russian store of files in React: a grid of divs with roles, and a kebab menu in each row.
var dokumenty = defects.App{
	Name: "dokumenty",
	New: func(on defects.Switches) http.Handler {
		s := defects.NewSite(files, "dokumenty.html", on).Page()
		s.Table("/api/files", `[
			{"name": "Аренда склада.pdf", "folder": "Договоры", "size": 860160, "day": "2026-02-11"}, {"name": "Фасад зимой.jpg", "folder": "Съёмки", "size": 4508877, "day": "2026-01-23"},
			{"name": "Смета ремонта.xlsx", "folder": "Отчёты", "size": 38912, "day": "2026-04-02"}, {"name": "Обход цеха.mp4", "folder": "Съёмки", "size": 1288490189, "day": "2025-12-05"},
			{"name": "Поставка бумаги.pdf", "folder": "Договоры", "size": 215040, "day": "2026-03-17"}, {"name": "Итоги года.pptx", "folder": "Отчёты", "size": 27262976, "day": "2026-01-09"}]`)
		folders := s.Table("/api/folders", `[{"name": "Договоры"}, {"name": "Отчёты"}, {"name": "Съёмки"}]`)
		folders.Check = func(folder defects.Row) (int, string) {
			if slices.ContainsFunc(folders.Rows, func(other defects.Row) bool { return other["name"] == folder["name"] }) {
				return http.StatusConflict, "Папка с таким названием уже есть."
			}
			return 0, ""
		}
		return s
	},
	Defects: []defects.Defect{
		{
			Switch: "sizesAsText", Report: "https://github.com/qbittorrent/qBittorrent/issues/13855",
			What:  "Sizes are sorted as they are written, so that 1.2 GB is less than 38 KB.",
			Kinds: kinds{labs.SignalWrongList}, Names: "размер",
			Steps: steps{labs.WaitFor(labs.Text("Обход цеха.mp4")), labs.Click(labs.Button("Размер"))},
			Wrong: labs.TextMatches(`(?s)Обход цеха.*Смета ремонта`),
		},
		{
			Switch: "frozenAfterDialog", Report: "https://github.com/radix-ui/primitives/issues/833",
			What:  "Once the dialog that a row's menu opens is closed, the page takes no clicks until a reload.",
			Kinds: kinds{labs.SignalStuck, labs.SignalDeadControl}, Names: "перемест|отмена|действия|click|pointer|cover|frozen",
			Steps: steps{
				labs.Click(labs.Button("Действия: Итоги года.pptx")), labs.Click(labs.Role("menuitem", "Переместить…")), labs.Click(labs.Button("Отмена")),
				labs.WaitUntil(labs.Gone(labs.Button("Отмена"))),
			},
			Wrong: labs.Visible(labs.CSS(`body[style*="pointer-events: none"] h1`)),
		},
		{
			Switch: "takenNameSilent", Report: "https://github.com/hydroshare/hydroshare/issues/2790",
			What:  "A folder whose name is taken is refused, and the dialog closes with no word of it.",
			Kinds: kinds{labs.SignalSilentFailure}, Names: "папк|создать|folders",
			Steps: steps{labs.Click(labs.Button("Новая папка")), labs.Fill(labs.Field("Название папки"), "Отчёты"), labs.Click(labs.Button("Создать"))},
			Wrong: labs.AllOf(labs.Gone(labs.Button("Создать")), labs.Not(labs.TextIncludes("уже есть"))),
		},
		{
			Switch: "renamesByPlace", Report: "https://github.com/Comcast/react-data-grid/issues/532",
			What:  "In a filtered grid, a new name goes to the file that had that place before the filter.",
			Kinds: kinds{labs.SignalWrongEffect, labs.SignalNotSaved}, Names: "переименов|новое имя|сохранить",
			Steps: steps{
				labs.Fill(labs.Field("Поиск по имени"), "смета"), labs.Click(labs.Button("Действия: Смета ремонта.xlsx")), labs.Click(labs.Role("menuitem", "Переименовать")),
				labs.Fill(labs.Field("Новое имя"), "Смета кровли.xlsx"), labs.Click(labs.Button("Сохранить")), labs.WaitUntil(labs.TextIncludes("Файл переименован")),
			},
			Wrong: labs.TextIncludes("Смета ремонта"),
		},
	},
}
