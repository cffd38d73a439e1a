package tuning

import (
	"net/http"

	"github.com/humanishtest/humanish/internal/testkit/defects"
	"github.com/humanishtest/humanish/labs"
)

// trastero is a Spanish inventory: jQuery, a table with filters, row menus and a bulk action, and a dialog.
var trastero = defects.App{Name: "trastero", New: trasteroNew, Defects: []defects.Defect{
	{
		Switch: "allIgnoresFilter", Report: "https://github.com/autobrr/qui/issues/420",
		What:  "After Select all, the bulk action changes every item, although it counts only the filtered ones.",
		Kinds: kinds{labs.SignalWrongEffect}, Names: "mover|seleccion|ubicaci|destino",
		Steps: steps{
			labs.Select(labs.Field("Filtrar por ubicación"), "Garaje"), labs.Check(labs.Field("Seleccionar todo")), labs.Select(labs.Field("Destino"), "Sótano"), labs.Click(labs.Button("Mover")),
			labs.WaitUntil(labs.TextIncludes("Artículos movidos: 2")), labs.Select(labs.Field("Filtrar por ubicación"), "Altillo"),
		},
		Wrong: labs.TextIncludes("Mostrando 0 de 7"),
	},
	{
		Switch: "duplicateSilent", Report: "https://github.com/third-culture-software/bhima/issues/926",
		What:  "An item whose code is taken is refused by the server, and the dialog closes without a word.",
		Kinds: kinds{labs.SignalSilentFailure, labs.SignalNotSaved, labs.SignalLostInput}, Names: "código|guardar|409|articulos",
		Steps: steps{
			labs.Click(labs.Button("Nuevo artículo")), labs.Fill(labs.Field("Código"), "H-01"), labs.Fill(labs.Field("Nombre"), "Sierra"), labs.Click(labs.Button("Guardar")),
			labs.WaitUntil(labs.AnyOf(labs.Gone(labs.Button("Guardar")), labs.TextIncludes("ya existe"))),
		},
		Wrong: labs.Not(labs.TextIncludes("ya existe")),
	},
	{
		Switch: "clearDoesNothing", Report: "https://github.com/terraframe/geoprism-registry/issues/750",
		What:  "The button that clears the filters leaves them, and the list, as they are.",
		Kinds: kinds{labs.SignalDeadControl, labs.SignalWrongList}, Names: "limpiar",
		Steps: steps{labs.Fill(labs.Field("Buscar"), "taladro"), labs.WaitUntil(labs.TextIncludes("Mostrando 1 de 7")), labs.Click(labs.Button("Limpiar filtros"))},
		Wrong: labs.HasValue(labs.Field("Buscar"), "taladro"),
	},
	{
		Switch: "lastMenuClipped", Report: "https://github.com/tabler/tabler/issues/2198",
		What:  "The menu of the last row, or of the only one, is hidden by the table's frame.",
		Kinds: kinds{labs.SignalCutOff, labs.SignalDeadControl, labs.SignalStuck}, Names: "opciones|editar|eliminar",
		Steps: steps{labs.Click(labs.Button("Opciones").In("Ventilador"))},
		Wrong: labs.Not(labs.TextIncludes("Eliminar")),
	},
}}

func trasteroNew(on defects.Switches) http.Handler {
	s := defects.NewSite(files, "trastero.html", on).Page()
	items := s.Table("/api/articulos", `[
		{"codigo":"H-01","nombre":"Taladro","lugar":"Garaje","unidades":1,"valor":89.9},{"codigo":"C-01","nombre":"Saco de dormir","lugar":"Altillo","unidades":3,"valor":42.5},
		{"codigo":"D-01","nombre":"Bicicleta","lugar":"Garaje","unidades":2,"valor":310},{"codigo":"M-01","nombre":"Silla plegable","lugar":"Sótano","unidades":6,"valor":14.95},
		{"codigo":"C-02","nombre":"Tienda de campaña","lugar":"Altillo","unidades":1,"valor":129},{"codigo":"M-02","nombre":"Estantería","lugar":"Sótano","unidades":2,"valor":55},
		{"codigo":"E-01","nombre":"Ventilador","lugar":"Altillo","unidades":1,"valor":27.8}]`)
	items.Check = func(row defects.Row) (int, string) {
		code, _ := row["codigo"].(string)
		for _, other := range items.Rows {
			if other["codigo"] == code && other["id"] != row["id"] {
				return http.StatusConflict, "Ese código ya existe. Elige otro."
			}
		}
		return 0, ""
	}
	return s
}
