package locate

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/humanishtest/humanish/internal/world/applog"
	"github.com/humanishtest/humanish/labs"
)

// Served is the user's code that served a request. Each list may be empty.
type Served struct {
	// Panic is where it panicked, whether or not it recovered, and the calls that led there.
	Panic []labs.SourceLine
	// Handler is the line of the handler that led to the panic or the answer.
	Handler []labs.SourceLine
	// Helpers are the lines through which the handler wrote, the outermost first.
	Helpers []labs.SourceLine
}

// Served reads the stacks of a request to an app in this process.
func (m *Module) Served(r applog.Request) (s Served) {
	frames, panicked := belowPanic(r.Panicked.Frames())
	if !panicked {
		frames, panicked = belowPanic(r.Wrote.Frames())
	}
	if panicked {
		s.Panic, s.Handler = m.upToHandler(frames)
		return s
	}
	calls, handler := m.upToHandler(slices.DeleteFunc(frames, func(f runtime.Frame) bool { return writerMethod.MatchString(f.Function) }))
	// Middleware, or the router, may write what the handler made. Then only the reading of the body shows the handler.
	if _, reader := m.upToHandler(r.Read.Frames()); len(reader) > 0 && !m.sameFunction(reader[0], handler) {
		handler = append(handler, reader...)
	}
	slices.Reverse(calls)
	return Served{Handler: handler, Helpers: slices.DeleteFunc(calls, func(l labs.SourceLine) bool { return slices.Contains(handler, l) })}
}

// belowPanic returns the frames that led to the first panic or, without one, all of them.
func belowPanic(frames []runtime.Frame) ([]runtime.Frame, bool) {
	for i, f := range slices.Backward(frames) {
		if f.Function == "runtime.gopanic" {
			return frames[i+1:], true
		}
	}
	return frames, false
}

// writerMethod names those of a ResponseWriter that middleware puts around the server's.
var writerMethod = regexp.MustCompile(`\.(Write|WriteHeader|WriteString|ReadFrom|Flush)$`)

// upToHandler returns the user's calls, from the innermost to that of the first
// handler, and that one apart. Without a handler it returns the innermost few.
func (m *Module) upToHandler(frames []runtime.Frame) (calls, handler []labs.SourceLine) {
	for _, f := range frames {
		name, own := m.relative(f.File)
		if !own {
			continue
		}
		place := labs.SourceLine{File: name, Line: f.Line}
		calls = append(calls, place)
		if signature := signatureOf(m.functionAt(place)); signature != nil && isHandler(signature) {
			return calls, []labs.SourceLine{place}
		}
	}
	return First(3, calls), nil
}

func (m *Module) sameFunction(place labs.SourceLine, others []labs.SourceLine) bool {
	return slices.ContainsFunc(others, func(other labs.SourceLine) bool { return m.functionAt(other) == m.functionAt(place) })
}

// goFile is a parsed file of the module.
type goFile struct {
	*ast.File
	path      string
	positions *token.FileSet
}

func (f *goFile) place(at token.Pos) labs.SourceLine {
	return labs.SourceLine{File: f.path, Line: f.positions.PositionFor(at, false).Line}
}

// parse returns a file without declarations for one that is not Go.
func (m *Module) parse(name string) *goFile {
	if known, ok := m.syntax.Load(name); ok {
		return known.(*goFile)
	}
	f := &goFile{File: &ast.File{Name: &ast.Ident{}}, path: name, positions: token.NewFileSet()}
	if parsed, err := parser.ParseFile(f.positions, filepath.Join(m.root, name), nil, parser.SkipObjectResolution); err == nil {
		f.File = parsed
	}
	known, _ := m.syntax.LoadOrStore(name, f)
	return known.(*goFile)
}

// functionsAt returns the functions around a line, the outermost first.
func (m *Module) functionsAt(place labs.SourceLine) (functions []ast.Node) {
	f := m.parse(place.File)
	ast.Inspect(f.File, func(n ast.Node) bool {
		if n == nil || f.place(n.Pos()).Line > place.Line || f.place(n.End()).Line < place.Line {
			return false
		}
		if signatureOf(n) != nil {
			functions = append(functions, n)
		}
		return true
	})
	return functions
}

// functionAt returns the innermost function around a line, or nil.
func (m *Module) functionAt(place labs.SourceLine) ast.Node {
	if functions := m.functionsAt(place); len(functions) > 0 {
		return functions[len(functions)-1]
	}
	return nil
}

func signatureOf(n ast.Node) *ast.FuncType {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Type
	case *ast.FuncLit:
		return n.Type
	}
	return nil
}

// encloses reports whether a function that begins on one line has the other within it.
func (m *Module) encloses(begins, place labs.SourceLine) bool {
	return begins.File == place.File && slices.ContainsFunc(m.functionsAt(place), func(n ast.Node) bool { return m.parse(place.File).place(n.Pos()) == begins })
}

// isMiddleware reports whether a line is in a handler that passes requests on.
func (m *Module) isMiddleware(place labs.SourceLine) (passes bool) {
	if function := m.functionAt(place); function != nil {
		ast.Inspect(function, func(n ast.Node) bool {
			name, ok := n.(*ast.Ident)
			passes = passes || ok && (name.Name == "ServeHTTP" || strings.EqualFold(name.Name, "next"))
			return !passes
		})
	}
	return passes
}

var handlerParameters = regexp.MustCompile(`^(context\.Context,)?(\w+\.)?ResponseWriter,\*(\w+\.)?Request(,\w+\.Params)?$|^\*?(gin|echo|iris|buffalo|fiber|macaron|web)\.(Context|Ctx)$|^\*core\.RequestEvent$`)

// isHandler tells a handler from a helper, which takes more: an error, a status or the data to write.
func isHandler(signature *ast.FuncType) bool {
	var parameters []string
	for _, field := range signature.Params.List {
		parameters = append(parameters, types.ExprString(field.Type))
	}
	return handlerParameters.MatchString(strings.Join(parameters, ","))
}
