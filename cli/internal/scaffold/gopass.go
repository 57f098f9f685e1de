package scaffold

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"
)

const (
	modulePath = "github.com/optbench/optbench"
	passPath   = modulePath + "/passes/pass"
	cliPath    = modulePath + "/cli"
)

// goPasses is what the folder's Go files do with optbench.
type goPasses struct {
	names   []string // of each pass.Info
	program string   // the folder of a package that calls cli.Main, or ""
}

func findGoPasses(p *project) goPasses {
	var found goPasses
	for _, name := range p.withExtension(".go") {
		text := p.read(name)
		if strings.HasSuffix(name, "_test.go") || !strings.Contains(text, modulePath) || p.isInCopyOfOptbench(name) {
			continue
		}
		file, _ := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution) // Go says what is wrong when it builds
		for node := range ast.Preorder(file) {
			for _, literal := range infoLiterals(file, node) {
				if pass := nameField(literal); pass != "" && !slices.Contains(found.names, pass) {
					found.names = append(found.names, pass)
				}
			}
			if found.program == "" && handsOverPasses(file, node) {
				found.program = path.Dir(name)
			}
		}
	}
	return found
}

// handsOverPasses reports whether a node starts the command line with passes of its own.
func handsOverPasses(file *ast.File, node ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	return ok && len(call.Args) > 0 && (refersTo(file, call.Fun, cliPath, "Main") || refersTo(file, call.Fun, cliPath, "MainWith"))
}

// infoLiterals returns a node if it is a literal of pass.Info, or its elements if it is one of a slice of those.
func infoLiterals(file *ast.File, node ast.Node) []*ast.CompositeLit {
	literal, ok := node.(*ast.CompositeLit)
	if !ok {
		return nil
	}
	if refersTo(file, literal.Type, passPath, "Info") {
		return []*ast.CompositeLit{literal}
	}
	var elements []*ast.CompositeLit
	if slice, ok := literal.Type.(*ast.ArrayType); ok && refersTo(file, slice.Elt, passPath, "Info") {
		for _, e := range literal.Elts {
			if element, ok := e.(*ast.CompositeLit); ok {
				elements = append(elements, element)
			}
		}
	}
	return elements
}

// refersTo reports whether an expression is a name of an imported package.
func refersTo(file *ast.File, e ast.Expr, importPath, name string) bool {
	selector, ok := e.(*ast.SelectorExpr)
	if !ok || selector.Sel.Name != name {
		return false
	}
	qualifier, ok := selector.X.(*ast.Ident)
	return ok && slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		local := path.Base(importPath)
		if spec.Name != nil {
			local = spec.Name.Name
		}
		return stringValue(spec.Path) == importPath && local == qualifier.Name
	})
}

// nameField returns the string that a literal gives as its Name, or "".
func nameField(literal *ast.CompositeLit) string {
	for _, element := range literal.Elts {
		if field, ok := element.(*ast.KeyValueExpr); ok {
			if key, ok := field.Key.(*ast.Ident); ok && key.Name == "Name" {
				return stringValue(field.Value)
			}
		}
	}
	return ""
}

func stringValue(e ast.Expr) string {
	literal, ok := e.(*ast.BasicLit)
	if !ok {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value) // "" for a number
	return text
}

func isGoPass(p *project) bool { return len(p.OwnPasses) > 0 || findGoPasses(p).program != "" }

func draftGoPass(_ context.Context, p *project) (draft, error) {
	found := findGoPasses(p)
	names := p.OwnPasses // which are certain, where the source may have more or name them otherwise
	if len(names) == 0 {
		names = found.names
	}
	if len(p.OwnPasses) == 0 && found.program == "" {
		return draft{}, errors.New("no Go file here hands a pass to cli.Main; docs/tutorials/go-pass.md of optbench has one to begin with")
	}
	d := draft{
		Subject: "passes written in Go",
		found:   "Found passes in Go: " + strings.Join(names, ", ") + ".",
		Pipelines: []pipeline{
			{Name: "O1", Comment: "What your passes gain is the difference from this: optbench compare --pipelines O1,mine", Passes: []string{"O1"}},
			{Name: "mine", Passes: slices.Concat([]string{"O1"}, names)},
		},
	}
	if len(names) == 0 {
		d.found = "Found a program that calls cli.Main."
		d.notes = append(d.notes, "Found no name of a pass. Add yours to the pipeline `mine` in the config.")
	}
	if found.program == "" {
		d.compare = "O1,mine" // this program runs the passes, and no commit has its source
	} else if err := p.buildWorker(&d, found.program); err != nil {
		return d, err
	}
	err := p.addIRCorpus(&d)
	if d.Starter && found.program != "" {
		// Go is at hand, so there is real code to be had as well.
		d.Workloads = append(d.Workloads, workload{Name: "go", Key: "go", Patterns: []string{"bufio", "container/list", "text/tabwriter"}})
	}
	return d, err
}

// buildWorker has a draft build the program in a folder, and run the passes with it.
func (p *project) buildWorker(d *draft, program string) error {
	const worker = "bin/optbench-worker"
	d.Worker = p.inCheckout(worker)
	output, err := filepath.Rel(p.path(program), p.path(worker))
	if err != nil {
		return err
	}
	if p.path(program) != p.root {
		d.Build = []string{"cd " + p.shellPath(program)}
	}
	d.Build = append(d.Build, "go build -o "+shellquote.Join(output)+" .")
	d.products = append(d.products, worker)
	return p.requireOptbench(d, program)
}
