package counted

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// appA is a Spanish music school, made of server forms.
var appA = defects.App{Name: "a", New: newSchool, Defects: []defects.Defect{
	{
		Switch: "samePage", Report: "https://github.com/unite-cms/unite-cms/issues/415",
		What:  "The second page has the rows of the first.",
		Kinds: kinds{labs.SignalWrongList, labs.SignalDeadControl}, Names: `siguiente|pagina|página|"2"|page (2|two)|pages`,
		Steps: steps{labs.Click(labs.Link("Siguiente"))},
		Wrong: labs.TextIncludes("Lucía"),
	},
	{
		Switch: "levelReset", Report: "https://github.com/grokability/snipe-it/issues/4934",
		What:  "The edit form does not select the stored level.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: "nivel",
		Steps: steps{labs.Click(labs.Link("Editar").In("Lucía"))},
		Wrong: labs.HasValue(labs.Field("Nivel"), "Sin asignar"),
	},
	{
		Switch: "apostrophe", Report: "https://github.com/aceberg/WatchYourLAN/issues/2",
		What:  "A remark that has an apostrophe is saved as empty.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalLostInput}, Names: "observaciones",
		Steps: steps{labs.Visit("/alumnos/1"), labs.Fill(labs.Field("Observaciones"), "Vive en L'Alcora"), labs.Click(labs.Button("Guardar")), labs.Visit("/alumnos/1")},
		Wrong: labs.HasValue(labs.Field("Observaciones"), ""),
	},
	{
		Switch: "unfiltered", Report: "https://github.com/kimai/kimai/issues/1806",
		What:  "The link to one course's pupils lists every pupil.",
		Kinds: kinds{labs.SignalWrongList}, Names: "curso|ver alumnos|piano|guitarra|violín",
		Steps: steps{labs.Visit("/cursos"), labs.Click(labs.Link("Ver alumnos").In("Piano"))},
		Wrong: labs.TextIncludes("Mateo"),
	},
	{
		Switch: "dateAsText", Report: "https://github.com/lowcoder-org/lowcoder/issues/1460",
		What:  "Dates are sorted by their text, day first.",
		Kinds: kinds{labs.SignalWrongList}, Names: "matrícula|matricula",
		Steps: steps{labs.Click(labs.Link("Matrícula"))},
		Wrong: labs.TextIncludes("02/11/2026"),
	},
	{
		Switch: "messageKey", Report: "https://github.com/medic/cht-core/issues/3368",
		What:  "A refused form shows the key of its message.",
		Kinds: kinds{labs.SignalBrokenText}, Names: "campos_vacios",
		Steps: steps{labs.Click(labs.Link("Matricular")), labs.Click(labs.Button("Guardar"))},
		Wrong: labs.TextIncludes("aviso.campos_vacios"),
	},
}}

type pupil struct {
	ID                                 int
	Name, Course, Level, Joined, Notes string
}

// Day gives the date as the list shows it.
func (p pupil) Day() string {
	day, _ := time.Parse(time.DateOnly, p.Joined)
	return day.Format("02/01/2006")
}

type school struct {
	*defects.Site
	on     defects.Switches
	pupils []pupil
	last   int
}

var courses = []string{"Piano", "Guitarra", "Violín"}

func newSchool(on defects.Switches) http.Handler {
	s := &school{Site: defects.NewSite(files, "a.html", on), on: on, last: 8, pupils: []pupil{
		{1, "Lucía", "Piano", "Medio", "2025-09-15", "Viene los martes"}, {2, "Mateo", "Guitarra", "Inicial", "2026-11-02", ""},
		{3, "Carmen", "Violín", "Superior", "2023-01-28", ""}, {4, "Hugo", "Piano", "Inicial", "2026-04-09", ""},
		{5, "Alba", "Guitarra", "Medio", "2024-06-21", "Instrumento prestado"}, {6, "Iker", "Piano", "Superior", "2022-10-05", ""},
		{7, "Nerea", "Violín", "Inicial", "2026-02-17", ""}, {8, "Darío", "Guitarra", "Medio", "2025-03-30", ""},
	}}
	s.HandleFunc("GET /{$}", s.list)
	s.HandleFunc("/alumnos/{id}", s.edit)
	s.HandleFunc("GET /cursos", func(w http.ResponseWriter, _ *http.Request) {
		counts := map[string]int{courses[0]: 0, courses[1]: 0, courses[2]: 0}
		for _, p := range s.pupils {
			counts[p.Course]++
		}
		s.Render(w, http.StatusOK, "cursos", counts)
	})
	return s
}

func (s *school) list(w http.ResponseWriter, r *http.Request) {
	const size = 5
	course, order := r.FormValue("curso"), r.FormValue("orden")
	rows := slices.DeleteFunc(slices.Clone(s.pupils), func(p pupil) bool { return course != "" && p.Course != course && !s.on["unfiltered"] })
	key := func(p pupil) string {
		switch {
		case order == "nombre":
			return strings.ToLower(p.Name)
		case order == "":
			return ""
		case s.on["dateAsText"]:
			return p.Day()
		}
		return p.Joined
	}
	slices.SortStableFunc(rows, func(a, b pupil) int { return strings.Compare(key(a), key(b)) })
	page, _ := strconv.Atoi(r.FormValue("pagina"))
	pages := max(1, (len(rows)+size-1)/size)
	page = min(max(page, 1), pages)
	from := (page - 1) * size
	if s.on["samePage"] {
		from = 0
	}
	s.Render(w, http.StatusOK, "lista", map[string]any{
		"Rows": rows[from:min(from+size, len(rows))], "Course": course, "Order": order, "Page": page, "Pages": pages, "Before": page - 1, "After": page + 1,
	})
}

func (s *school) edit(w http.ResponseWriter, r *http.Request) {
	p := pupil{Joined: "2027-01-11"}
	i := slices.IndexFunc(s.pupils, func(p pupil) bool { return fmt.Sprint(p.ID) == r.PathValue("id") })
	if i >= 0 {
		p = s.pupils[i]
	} else if r.PathValue("id") != "nuevo" {
		s.Render(w, http.StatusNotFound, "falta", nil)
		return
	}
	if r.Method == http.MethodPost {
		p = pupil{p.ID, r.FormValue("nombre"), r.FormValue("curso"), r.FormValue("nivel"), r.FormValue("fecha"), r.FormValue("notas")}
		if s.store(i, p, r.FormValue("baja") != "") {
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return
		}
	} else if s.on["levelReset"] {
		p.Level = ""
	}
	s.Render(w, http.StatusOK, "ficha", map[string]any{
		"P": p, "Refused": r.Method == http.MethodPost, "Courses": courses, "Levels": []string{"Sin asignar", "Inicial", "Medio", "Superior"},
	})
}

// store puts p in place i, or first if i is negative, and reports whether it was valid.
func (s *school) store(i int, p pupil, remove bool) bool {
	if s.on["apostrophe"] && strings.Contains(p.Notes, "'") {
		p.Notes = ""
	}
	switch _, err := time.Parse(time.DateOnly, p.Joined); {
	case remove && i >= 0:
		s.pupils = slices.Delete(s.pupils, i, i+1)
	case err != nil || strings.TrimSpace(p.Name) == "":
		return false
	case i >= 0:
		s.pupils[i] = p
	default:
		s.last++
		p.ID = s.last
		s.pupils = slices.Insert(s.pupils, 0, p)
	}
	return true
}
