// Package recipes is a small stock-keeping app. Its tests are the code of docs/recipes.md.
package recipes

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"
)

//go:embed pages.html
var source string

var pages = template.Must(template.New("").Parse(source))

// App keeps its users and its stock in memory.
type App struct {
	http.ServeMux
	// Tour puts a product tour between a newcomer and the stock.
	Tour bool

	mu       sync.Mutex
	accounts map[string]string // passwords, by name
	sessions map[string]string // names, by token
	items    []string
}

// NewApp returns an app with no users and no stock.
func NewApp() *App {
	a := &App{accounts: map[string]string{}, sessions: map[string]string{}}
	page := func(name string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_ = pages.ExecuteTemplate(w, name, map[string]any{"User": a.user(r), "Items": a.Items(), "Tour": a.Tour})
		}
	}
	a.Handle("GET /{$}", page("stock"))
	a.Handle("GET /sign-in", page("sign-in"))
	a.Handle("GET /welcome", page("welcome"))
	a.Handle("GET /tour", page("tour"))
	a.Handle("GET /app/", page("app"))
	a.HandleFunc("POST /sign-in", a.signIn)
	a.HandleFunc("POST /delete", a.remove)
	a.HandleFunc("GET /api/items", func(w http.ResponseWriter, r *http.Request) {
		if a.user(r) == "" {
			http.Error(w, "sign in first", http.StatusUnauthorized)
			return
		}
		_ = json.NewEncoder(w).Encode(slices.DeleteFunc(a.Items(), func(item string) bool { return !strings.Contains(item, r.FormValue("q")) }))
	})
	return a
}

// AddUser makes an account, and returns the token of a session of it.
func (a *App) AddUser(name, password string) (token string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	token = rand.Text()
	a.accounts[name], a.sessions[token] = password, name
	return token
}

// AddItems adds to the stock.
func (a *App) AddItems(names ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.items = append(a.items, names...)
}

// Items returns the stock.
func (a *App) Items() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.items)
}

func (a *App) user(r *http.Request) string {
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if cookie, err := r.Cookie("session"); err == nil {
		token = cookie.Value
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.sessions[token]
}

func (a *App) signIn(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	a.mu.Lock()
	password, known := a.accounts[name]
	a.mu.Unlock()
	if !known || password != r.FormValue("password") {
		http.Error(w, "Wrong name or password", http.StatusForbidden)
		return
	}
	http.SetCookie(w, &http.Cookie{Name: "session", Value: a.AddUser(name, password), HttpOnly: true})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (a *App) remove(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.items = slices.DeleteFunc(a.items, func(item string) bool { return item == r.FormValue("item") })
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
