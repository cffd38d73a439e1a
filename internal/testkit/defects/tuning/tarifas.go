package tuning

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// tarifas is a Spanish bicycle workshop's price list in htmx, whose rows are edited in place.
var tarifas = defects.App{Name: "tarifas", New: newTaller, Defects: []defects.Defect{
	{
		Switch: "timesHundred", Report: "https://github.com/speccode/acf-price/issues/11",
		What:  "Saving a row multiplies its price by 100.",
		Kinds: kinds{labs.SignalNotSaved, labs.SignalWrongEffect, labs.SignalLostInput}, Names: `precio|\d,00`,
		Steps: steps{labs.Click(labs.Button("Editar").In("Pinchazo")), labs.Click(labs.Button("Guardar")), labs.WaitUntil(labs.Gone(labs.Button("Guardar")))},
		Wrong: labs.TextIncludes("850,00"),
	},
	{
		Switch: "cancelShowsFirst", Report: "https://github.com/esvit/ng-table/issues/774",
		What:  "Cancelling the edit of a row puts the first row in its place, until the page is reloaded.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalWrongList}, Names: "cancelar",
		Steps: steps{labs.Click(labs.Button("Editar").In("Purgado de frenos")), labs.Click(labs.Button("Cancelar")), labs.WaitUntil(labs.Gone(labs.Button("Guardar")))},
		Wrong: labs.Not(labs.TextIncludes("Purgado de frenos")),
	},
	{
		Switch: "pageInPage", Report: "https://github.com/bigskysoftware/htmx/issues/608",
		What:  "Each use of the form for a new service nests the whole page in itself, so its heading and introduction repeat.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalWrongEffect, labs.SignalBrokenText}, Names: "tarifas del taller|mano de obra",
		Steps: steps{
			labs.Fill(labs.Field("Nombre"), "Engrase"), labs.Fill(labs.Field("Precio (€)"), "5"), labs.Click(labs.Button("Añadir")), labs.WaitFor(labs.Text("Engrase")),
		},
		Wrong: labs.TextMatches("(?s)mano de obra.*mano de obra"),
	},
	{
		Switch: "deletedStays", Report: "https://github.com/kobotoolbox/kpi/issues/277",
		What:  "A deleted row stays in the list until the page is reloaded.",
		Kinds: kinds{labs.SignalStaleView, labs.SignalDeadControl}, Names: "eliminar",
		Steps: steps{labs.Click(labs.Button("Eliminar").In("Pinchazo")), labs.AcceptDialog(""), labs.WaitUntil(labs.TextIncludes("Servicio eliminado"))},
		Wrong: labs.TextIncludes("Incluye la cámara"),
	},
}}

type servicio struct {
	ID                             int
	Nombre, Detalle, Precio, Error string
	Foco                           bool
}

type taller struct {
	*defects.Site
	on        defects.Switches
	servicios []servicio
	last      int
}

var euros = regexp.MustCompile(`^(\d{1,15})(?:[.,](\d\d?))?$`)

func newTaller(on defects.Switches) http.Handler {
	t := &taller{Site: defects.NewSite(files, "tarifas.html", on), on: on, last: 5, servicios: []servicio{
		{ID: 1, Nombre: "Pinchazo", Detalle: "Incluye la cámara", Precio: "8,50"},
		{ID: 2, Nombre: "Centrado de rueda", Detalle: "Radios aparte", Precio: "14,00"},
		{ID: 3, Nombre: "Purgado de frenos", Detalle: "Con aceite mineral", Precio: "22,90"},
		{ID: 4, Nombre: "Ajuste de frenos", Detalle: "Delantero y trasero", Precio: "11,25"},
		{ID: 5, Nombre: "Revisión completa", Detalle: "Entrega en dos días", Precio: "59,00"},
	}}
	t.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { t.page(w, "pagina", servicio{}) })
	t.HandleFunc("GET /servicios", t.search)
	t.HandleFunc("POST /servicios", t.add)
	t.HandleFunc("/servicios/{id}", t.row)
	return t
}

func (t *taller) page(w http.ResponseWriter, view string, draft servicio) {
	t.Render(w, http.StatusOK, view, map[string]any{"Servicios": t.servicios, "Nuevo": draft})
}

func (t *taller) search(w http.ResponseWriter, r *http.Request) {
	q := strings.ToLower(strings.TrimSpace(r.FormValue("q")))
	t.Render(w, http.StatusOK, "filas", slices.DeleteFunc(slices.Clone(t.servicios), func(s servicio) bool {
		return !strings.Contains(strings.ToLower(s.Nombre), q)
	}))
}

// readServicio returns what was typed, with an Error if that is refused.
func readServicio(r *http.Request, id int) servicio {
	s := servicio{ID: id, Nombre: r.FormValue("nombre"), Detalle: r.FormValue("detalle"), Precio: r.FormValue("precio")}
	switch parts := euros.FindStringSubmatch(strings.TrimSpace(s.Precio)); {
	case strings.TrimSpace(s.Nombre) == "":
		s.Error = "Escribe el nombre del servicio."
	case parts == nil:
		s.Error = "El precio debe ser un número, por ejemplo 12,50."
	default:
		s.Precio = parts[1] + "," + (parts[2] + "00")[:2]
	}
	return s
}

func (t *taller) add(w http.ResponseWriter, r *http.Request) {
	s := readServicio(r, t.last+1)
	if s.Error == "" {
		t.last++
		t.servicios, s = append(t.servicios, s), servicio{}
	}
	view := "contenido"
	if t.on["pageInPage"] {
		view = "pagina"
	}
	t.page(w, view, s)
}

func (t *taller) row(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(t.servicios, func(s servicio) bool { return strconv.Itoa(s.ID) == r.PathValue("id") })
	switch {
	case i < 0: // An empty answer takes the row off the page.
	case r.Method == http.MethodDelete:
		t.servicios = slices.Delete(t.servicios, i, i+1)
		if t.on["deletedStays"] {
			w.WriteHeader(http.StatusNoContent)
		}
	case r.Method == http.MethodPut:
		t.update(w, r, &t.servicios[i])
	case r.URL.Query().Has("editar"):
		t.Render(w, http.StatusOK, "edicion", t.servicios[i])
	case t.on["cancelShowsFirst"]:
		t.leaveEditing(w, t.servicios[0])
	default:
		t.leaveEditing(w, t.servicios[i])
	}
}

func (t *taller) update(w http.ResponseWriter, r *http.Request, stored *servicio) {
	s := readServicio(r, stored.ID)
	if s.Error != "" {
		t.Render(w, http.StatusOK, "edicion", s)
		return
	}
	if t.on["timesHundred"] && strings.Contains(r.FormValue("precio"), ",") {
		s.Precio = strings.ReplaceAll(s.Precio, ",", "") + ",00"
	}
	*stored = s
	t.leaveEditing(w, s)
}

func (t *taller) leaveEditing(w http.ResponseWriter, s servicio) {
	s.Foco = true
	t.Render(w, http.StatusOK, "fila", s)
}
