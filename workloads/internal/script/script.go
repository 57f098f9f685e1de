package script

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"

	"github.com/optbench/optbench/ir"
)

// A Script holds the declarations of one program, and adds its constants to a module.
type Script struct {
	language  Language
	objects   objects
	files     *token.FileSet
	functions map[string]*Function
	layouts   map[string]*Layout
	globals   map[string]constant
}

// New returns a script that has no declarations yet.
func New(m *ir.Module, language Language) *Script {
	return &Script{
		language: language, objects: objects{m, map[ir.Const]ir.Object{}}, files: token.NewFileSet(),
		functions: map[string]*Function{}, layouts: map[string]*Layout{}, globals: map[string]constant{},
	}
}

// A fault is a mistake in the source. It travels as a panic, up to [Script.Load].
type fault struct{ error }

func (s *Script) fail(at ast.Node, format string, args ...any) {
	panic(fault{fmt.Errorf("%s: %s", s.files.Position(at.Pos()), fmt.Sprintf(format, args...))})
}

// Load compiles declarations, which may use those of earlier calls, and returns
// their functions. The source has no package clause.
func (s *Script) Load(name, source string) (functions []*Function, err error) {
	file, err := parser.ParseFile(s.files, name, "package p;"+source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case fault:
			functions, err = nil, r.error
		default:
			panic(r)
		}
	}()
	var bodies []*ast.FuncDecl
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			functions, bodies = append(functions, s.declareFunction(decl)), append(bodies, decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				s.declare(spec)
			}
		}
	}
	for i, fn := range functions {
		s.compile(fn, bodies[i])
	}
	return functions, nil
}

func (s *Script) declare(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		s.declareLayout(spec)
	case *ast.ValueSpec:
		if len(spec.Names) != 1 || len(spec.Values) != 1 {
			s.fail(spec, "a global needs one name and one value")
		}
		value, ok := s.literal(spec.Values[0])
		if !ok {
			s.fail(spec, "the value of a global must be a literal")
		}
		s.globals[spec.Names[0].Name] = value
	default:
		s.fail(spec, "there are no imports")
	}
}

func (s *Script) declareLayout(spec *ast.TypeSpec) {
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		s.fail(spec, "a type must be a struct")
	}
	layout := &Layout{name: spec.Name.Name}
	s.layouts[layout.name] = layout
	layout.names, layout.profiles = s.fields(structure.Fields)
	layout.Shapes = s.objects.shapes(layout.name, layout.names)
}

func (s *Script) declareFunction(decl *ast.FuncDecl) *Function {
	fn := &Function{Name: decl.Name.Name, Language: s.language, Labels: map[int]Label{}}
	if s.functions[fn.Name] != nil || decl.Body == nil {
		s.fail(decl, "%s must have exactly one body", fn.Name)
	}
	fn.Code = ir.Object{Global: s.objects.reserve(fn.Name + "$code"), Offset: wordSize}
	_, fn.Params = s.fields(decl.Type.Params)
	if decl.Type.Results != nil {
		fn.result = s.profile(decl.Type.Results.List[0].Type)
	}
	s.functions[fn.Name] = fn
	return fn
}

func (s *Script) fields(list *ast.FieldList) (names []string, profiles []Profile) {
	for _, field := range list.List {
		for _, name := range field.Names {
			names, profiles = append(names, name.Name), append(profiles, s.profile(field.Type))
		}
	}
	return names, profiles
}

var kindNames = map[string]Kind{"any": Any, "None": None, "bool": Bool, "int": Int, "float": Float, "double": Double, "string": String}

// profile reads a type.
func (s *Script) profile(e ast.Expr) Profile {
	switch e := e.(type) {
	case *ast.Ident:
		if kind, ok := kindNames[e.Name]; ok {
			return Profile{Kind: kind}
		}
		if layout := s.layouts[e.Name]; layout != nil {
			return Profile{Kind: Record, Layout: layout, Scope: true}
		}
	case *ast.StarExpr:
		p := s.profile(e.X)
		p.Scope = false
		return p
	case *ast.ArrayType:
		return Profile{Kind: List, Item: new(s.profile(e.Elt))}
	case *ast.IndexExpr:
		if isName(e.X, "tuple") {
			return Profile{Kind: Tuple, Item: new(s.profile(e.Index))}
		}
	}
	s.fail(e, "there is no such type")
	return Profile{}
}
