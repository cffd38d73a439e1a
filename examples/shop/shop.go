// Package shop is a small web shop for labs to study: a page of products, a
// cart, and a checkout that ends in "Order confirmed". It keeps everything in
// memory and needs only the standard library.
package shop

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Shop is an http.Handler. It is safe for concurrent use.
type Shop struct {
	mux       *http.ServeMux
	mouseOnly bool
	rushed    bool

	mu     sync.Mutex
	carts  map[string][]product // by visitor
	orders []Order
}

// Order is a purchase that the shop has stored.
type Order struct {
	Number int `json:"number"`
	// Items names the products, once for each that was bought.
	Items    []string `json:"items"`
	Name     string   `json:"name"`
	Address  string   `json:"address"`
	Delivery string   `json:"delivery"`
	// Cents is the total, delivery included.
	Cents int `json:"cents"`

	visitor string
}

// Option changes a new Shop.
type Option func(*Shop)

// MouseOnly plants a common accessibility fault: "Place order" looks and clicks
// like a button, but the keyboard cannot reach it.
func MouseOnly() Option { return func(s *Shop) { s.mouseOnly = true } }

// Rushed plants five defects that a test of the checkout walks past: a delivery that
// is not the one chosen, an address that is cut short, a button that does nothing,
// a link to a missing page, and "NaN" on the confirmation.
func Rushed() Option { return func(s *Shop) { s.rushed = true } }

// New returns a shop with no orders. GET /api/orders lists them as JSON, for a
// lab that runs it in another process.
func New(options ...Option) *Shop {
	s := &Shop{mux: http.NewServeMux(), carts: map[string][]product{}}
	for _, option := range options {
		option(s)
	}
	s.mux.HandleFunc("GET /{$}", s.showProducts)
	s.mux.HandleFunc("GET /cart", s.showCart)
	s.mux.HandleFunc("POST /cart/add", s.addToCart)
	s.mux.HandleFunc("POST /cart/remove", s.removeFromCart)
	s.mux.HandleFunc("GET /checkout", s.showCheckout)
	s.mux.HandleFunc("POST /checkout", s.placeOrder)
	s.mux.HandleFunc("GET /orders/{number}", s.showOrder)
	s.mux.HandleFunc("GET /api/orders", s.listOrders)
	s.mux.Handle("GET /shop.css", http.FileServerFS(files))
	return s
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Orders returns the orders placed so far, oldest first.
func (s *Shop) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Order{}, s.orders...)
}

// Sold reports whether some order holds exactly those products, as in Sold("Blue mug").
func (s *Shop) Sold(items ...string) bool {
	items = slices.Sorted(slices.Values(items))
	return slices.ContainsFunc(s.Orders(), func(o Order) bool {
		return slices.Equal(slices.Sorted(slices.Values(o.Items)), items)
	})
}

func (s *Shop) showProducts(w http.ResponseWriter, r *http.Request) {
	s.render(w, http.StatusOK, "products", page{Title: "Mugs and more", Cart: s.cart(r), Products: catalog})
}

func (s *Shop) showCart(w http.ResponseWriter, r *http.Request) {
	s.render(w, http.StatusOK, "cart", page{Title: "Your cart", Cart: s.cart(r)})
}

func (s *Shop) addToCart(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(catalog, withID(r.FormValue("product")))
	if i < 0 {
		http.Error(w, "We do not sell that.", http.StatusNotFound)
		return
	}
	who := visitor(r)
	if who == "" {
		who = rand.Text()
		http.SetCookie(w, &http.Cookie{Name: "visitor", Value: who, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	}
	s.mu.Lock()
	s.carts[who] = append(s.carts[who], catalog[i])
	s.mu.Unlock()
	http.Redirect(w, r, "/cart", http.StatusSeeOther)
}

func (s *Shop) removeFromCart(w http.ResponseWriter, r *http.Request) {
	who, unwanted := visitor(r), withID(r.FormValue("product"))
	s.mu.Lock()
	if i := slices.IndexFunc(s.carts[who], unwanted); i >= 0 {
		s.carts[who] = slices.Delete(s.carts[who], i, i+1)
	}
	s.mu.Unlock()
	http.Redirect(w, r, "/cart", http.StatusSeeOther)
}

func (s *Shop) showCheckout(w http.ResponseWriter, r *http.Request) {
	s.checkoutForm(w, r, Order{}, "")
}

func (s *Shop) checkoutForm(w http.ResponseWriter, r *http.Request, draft Order, problem string) {
	cart := s.cart(r)
	if len(cart) == 0 {
		http.Redirect(w, r, "/cart", http.StatusSeeOther)
		return
	}
	status := http.StatusOK
	if problem != "" {
		status = http.StatusUnprocessableEntity
	}
	s.render(w, status, "checkout", page{
		Title: "Checkout", Cart: cart, Order: draft, Problem: problem, Deliveries: deliveries,
	})
}

func (s *Shop) placeOrder(w http.ResponseWriter, r *http.Request) {
	order := Order{
		Name:     strings.TrimSpace(r.FormValue("name")),
		Address:  strings.TrimSpace(r.FormValue("address")),
		Delivery: r.FormValue("delivery"),
		visitor:  visitor(r),
	}
	i := slices.IndexFunc(deliveries, func(d delivery) bool { return d.Name == order.Delivery })
	switch {
	case order.Name == "":
		s.checkoutForm(w, r, order, "Please enter your name.")
	case order.Address == "":
		s.checkoutForm(w, r, order, "Please enter your address.")
	case i < 0:
		s.checkoutForm(w, r, order, "Please choose a delivery.")
	default:
		order.Cents = deliveries[i].Cents
		if s.rushed {
			order.Address, order.Delivery = fmt.Sprintf("%.30s", order.Address), deliveries[0].Name
		}
		http.Redirect(w, r, s.store(order), http.StatusSeeOther)
	}
}

// store moves the visitor's cart into the order, and returns the page to show next.
func (s *Shop) store(order Order) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	cart := s.carts[order.visitor]
	if len(cart) == 0 {
		return "/cart"
	}
	delete(s.carts, order.visitor)
	for _, p := range cart {
		order.Items = append(order.Items, p.Name)
		order.Cents += p.Cents
	}
	order.Number = 1001 + len(s.orders)
	s.orders = append(s.orders, order)
	return "/orders/" + strconv.Itoa(order.Number)
}

func (s *Shop) showOrder(w http.ResponseWriter, r *http.Request) {
	for _, order := range s.Orders() {
		if strconv.Itoa(order.Number) == r.PathValue("number") && order.visitor == visitor(r) {
			s.render(w, http.StatusOK, "order", page{Title: "Order confirmed", Cart: s.cart(r), Order: order})
			return
		}
	}
	http.NotFound(w, r)
}

func (s *Shop) listOrders(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.Orders()) // it fails only if the client has gone
}

func (s *Shop) cart(r *http.Request) []product {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.carts[visitor(r)])
}

// visitor identifies a browser that has put something into its cart.
func visitor(r *http.Request) string {
	if cookie, err := r.Cookie("visitor"); err == nil {
		return cookie.Value
	}
	return ""
}
