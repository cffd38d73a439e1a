package shop

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
)

type product struct {
	ID, Name, Blurb string
	Shape, Color    string // of its picture
	Cents           int
}

var catalog = []product{
	{"red-mug", "Red mug", "Stoneware, 350 ml", "mug", "#c8503c", 1400},
	{"green-mug", "Green mug", "Stoneware, 350 ml", "mug", "#4f8a63", 1400},
	{"blue-mug", "Blue mug", "Stoneware, 350 ml", "mug", "#3b6fb6", 1400},
	{"blue-bowl", "Blue bowl", "Porcelain, 16 cm", "bowl", "#3b6fb6", 1800},
	{"yellow-bowl", "Yellow bowl", "Porcelain, 16 cm", "bowl", "#e0a82e", 1800},
	{"grey-teapot", "Grey teapot", "Stoneware, 1 litre", "teapot", "#6f7782", 3600},
}

func withID(id string) func(product) bool {
	return func(p product) bool { return p.ID == id }
}

type delivery struct {
	Name  string
	Cents int
}

var deliveries = []delivery{{"Standard", 0}, {"Express", 600}}

// page is what the templates in pages.html are given.
type page struct {
	Title      string
	Cart       []product
	Products   []product
	Deliveries []delivery
	Order      Order
	Problem    string
	MouseOnly  bool
	Rushed     bool
}

// Total is the price of the cart, in cents.
func (p page) Total() (cents int) {
	for _, item := range p.Cart {
		cents += item.Cents
	}
	return cents
}

//go:embed pages.html shop.css
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"price": func(cents int) string { return fmt.Sprintf("$%d.%02d", cents/100, cents%100) },
}).ParseFS(files, "pages.html"))

func (s *Shop) render(w http.ResponseWriter, status int, name string, p page) {
	p.MouseOnly, p.Rushed = s.mouseOnly, s.rushed
	var html bytes.Buffer
	if err := templates.ExecuteTemplate(&html, name, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // it fails only if the client has gone
}
