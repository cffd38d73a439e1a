package locate

import (
	"go/ast"
	"go/token"
	"go/types"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/humanishtest/humanish/labs"
)

// routes are what the module's Go source says to its router.
type routes struct {
	list []route
	// mounts are the prefixes under which a whole router is served.
	mounts []string
	// handlers has, by name, the functions that are handlers or make one.
	handlers map[string][]labs.SourceLine
}

type route struct {
	methods []string // empty for any
	pattern string
	place   labs.SourceLine
	handler ast.Node
	file    *goFile
	// begins is the first line of its handler.
	begins labs.SourceLine
}

var (
	methods    = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	registers  = []string{"Handle", "HandleFunc", "Handler", "HandlerFunc", "Method", "MethodFunc", "Any", "All", "Add"}
	groupers   = []string{"Group", "Route", "Party", "PathPrefix"}
	mounters   = []string{"Mount", "StripPrefix", "Group", "Route", "PathPrefix"}
	parameters = "{:*<"
)

// Route returns the handler that the source registers for a request, and the line
// that does so. served is the line of the handler that a stack showed, if any did.
func (m *Module) Route(method, urlPath string, served []labs.SourceLine) []labs.SourceLine {
	all := m.routes()
	r, ok := best(all.list, func(r route) float64 {
		if len(served) == 0 || !m.encloses(r.begins, served[len(served)-1]) {
			return 0
		}
		return all.score(r, method, urlPath)
	})
	// Middleware may have answered for any route, but another route's handler cannot.
	if !ok && (len(served) == 0 || m.isMiddleware(served[len(served)-1])) {
		r, ok = best(all.list, func(r route) float64 {
			if testName.MatchString(r.place.File) || strings.ContainsAny((r.pattern + "/")[1:2], parameters) { // that fits anything
				return 0
			}
			return all.score(r, method, urlPath)
		})
	}
	if !ok {
		return nil
	}
	return Likeliest([]labs.SourceLine{r.begins, r.place})
}

func (all routes) score(r route, method, urlPath string) float64 {
	if len(r.methods) > 0 && !slices.Contains(r.methods, method) {
		return 0
	}
	score := fit(r.pattern, urlPath)
	for _, mount := range all.mounts {
		if rest, ok := strings.CutPrefix(urlPath, mount+"/"); ok && score == 0 && r.pattern != "/" {
			score = fit(r.pattern, "/"+rest) / 2
		}
	}
	return score * (1 + float64(min(len(r.methods), 1))/100)
}

// fit is above zero if a pattern matches a path, and higher for one that says more of it.
func fit(pattern, urlPath string) float64 {
	split := func(p string) []string {
		return strings.FieldsFunc(strings.TrimSuffix(p, "{$}"), func(r rune) bool { return r == '/' })
	}
	wanted, parts := split(pattern), split(urlPath)
	open := len(wanted) > 0 && (strings.HasSuffix(pattern, "/") || strings.HasSuffix(pattern, "...}") || wanted[len(wanted)-1][0] == '*')
	if len(wanted) > len(parts) || len(wanted) < len(parts) && !open {
		return 0
	}
	score := 1.0
	for i, part := range wanted {
		if part == parts[i] {
			score += 2
		} else if !strings.ContainsAny(part[:1], parameters) {
			return 0
		}
	}
	if len(wanted) == len(parts) {
		score++
	}
	return score
}

// handlerOf looks through middleware around the handler, which is the last name that fits.
func (all routes) handlerOf(r route) (found labs.SourceLine) {
	ast.Inspect(r.handler, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			found = r.file.place(n.Pos())
			return false
		case *ast.Ident:
			place, ok := best(all.handlers[n.Name], func(l labs.SourceLine) float64 {
				if path.Dir(l.File) == path.Dir(r.file.path) {
					return 2
				}
				return 1
			})
			if ok {
				found = place
			}
		}
		return true
	})
	return found
}

func (m *Module) readRoutes() routes {
	all := routes{handlers: map[string][]labs.SourceLine{}}
	for _, f := range m.files() {
		if path.Ext(f.path) != ".go" || f.test && !strings.Contains(f.text, "http") {
			continue
		}
		parsed := m.parse(f.path)
		for _, d := range parsed.Decls {
			if function, ok := d.(*ast.FuncDecl); ok && holdsHandler(function) {
				all.handlers[function.Name.Name] = append(all.handlers[function.Name.Name], parsed.place(function.Pos()))
			}
			(&routeReader{routes: &all, file: parsed, groups: map[string]string{}}).read(d, "")
		}
	}
	for i, r := range all.list {
		all.list[i].begins = all.handlerOf(r)
	}
	// A client's Get and a map of anything else name no handler.
	all.list = slices.DeleteFunc(all.list, func(r route) bool { return r.begins.Line == 0 })
	return all
}

func holdsHandler(function *ast.FuncDecl) (holds bool) {
	ast.Inspect(function, func(n ast.Node) bool {
		signature, ok := n.(*ast.FuncType)
		holds = holds || ok && isHandler(signature)
		return !holds
	})
	return holds
}

// routeReader reads the routes of one declaration.
type routeReader struct {
	*routes
	file *goFile
	// groups has the prefix of each variable that holds a group of routes.
	groups map[string]string
	// only has the methods of a call such as Methods("POST") around the one being read.
	only []string
}

func (r *routeReader) read(root ast.Node, prefix string) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if group := r.prefixOf(n.Rhs[0]); group != "" {
				r.groups[types.ExprString(n.Lhs[0])] = group
			}
		case *ast.KeyValueExpr:
			r.add(n, prefix, literal(n.Key), nil, n.Value)
		case *ast.CallExpr:
			return r.readCall(n, prefix)
		}
		return true
	})
}

func (r *routeReader) readCall(call *ast.CallExpr, prefix string) (descend bool) {
	callee, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) == 0 {
		return true
	}
	name, first, last := callee.Sel.Name, literal(call.Args[0]), call.Args[len(call.Args)-1]
	if slices.Contains(mounters, name) && len(first) > 1 && first[0] == '/' {
		r.mounts = append(r.mounts, strings.TrimSuffix(first, "/"))
	}
	_, nests := last.(*ast.FuncLit)
	switch verb := strings.ToUpper(name); {
	case name == "Methods":
		r.only = methodsIn(call.Args)
		r.read(callee.X, prefix)
		r.only = nil
		return false
	case nests && slices.Contains(groupers, name):
		r.read(last, prefix+r.prefixOf(call))
		return false
	case len(call.Args) < 2:
	case slices.Contains(methods, verb):
		r.add(call, prefix+r.prefixOf(callee.X), first, []string{verb}, last)
	case slices.Contains(registers, name) && len(call.Args) > 2:
		r.add(call, prefix+r.prefixOf(callee.X), literal(call.Args[1]), methodsIn(call.Args[:1]), last)
	case slices.Contains(registers, name):
		r.add(call, prefix+r.prefixOf(callee.X), first, r.only, last)
	}
	return true
}

func (r *routeReader) add(at ast.Node, prefix, pattern string, only []string, handler ast.Node) {
	if method, rest, ok := strings.Cut(pattern, " "); ok && slices.Contains(methods, method) {
		pattern, only = strings.TrimSpace(rest), []string{method}
	}
	if prefix != "" && pattern == "/" {
		pattern = ""
	}
	if pattern = prefix + pattern; strings.HasPrefix(pattern, "/") {
		r.list = append(r.list, route{methods: only, pattern: pattern, place: r.file.place(at.Pos()), handler: handler, file: r.file})
	}
}

// prefixOf returns the prefix of an expression such as api.Group("/items").
func (r *routeReader) prefixOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return r.groups[e.Name]
	case *ast.CallExpr:
		callee, ok := e.Fun.(*ast.SelectorExpr)
		if ok && slices.Contains(groupers, callee.Sel.Name) && len(e.Args) > 0 {
			return r.prefixOf(callee.X) + strings.TrimSuffix(literal(e.Args[0]), "/")
		} else if ok {
			return r.prefixOf(callee.X)
		}
	}
	return ""
}

// literal returns a string constant's value. In base+"items", base is taken to end at a slash.
func literal(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		return text
	case *ast.BinaryExpr:
		left, right := literal(e.X), literal(e.Y)
		if e.Op != token.ADD || right == "" {
			return ""
		} else if !strings.Contains(left+right[:1], "/") {
			return left + "/" + right
		}
		return left + right
	}
	return ""
}

// methodsIn reads "POST" and http.MethodPost alike.
func methodsIn(args []ast.Expr) []string {
	return slices.DeleteFunc(slices.Clone(methods), func(method string) bool {
		return !slices.ContainsFunc(args, func(e ast.Expr) bool { return strings.Contains(strings.ToUpper(types.ExprString(e)), method) })
	})
}
