package golang

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	"golang.org/x/tools/go/ssa"
)

// maxWaiting bounds the lowered packages that wait, in memory, for their turn.
const maxWaiting = 12

// A program is what the packages share while they are lowered.
type program struct {
	*ssa.Program
	creating sync.RWMutex // go/ssa cannot add a package while it builds another
	cores    *semaphore.Weighted
	jobs     map[*unit]*job
	emit     func(path string, text []byte) error

	localTypes     sync.Map // localType, by token.Pos
	selectorDepths sync.Map // int, by token.Pos

	// taken holds the shared functions that have a module. Packages take turns
	// with it in a fixed order, so that scheduling cannot change which one that is.
	taken map[string]bool
}

// A job is one package on its way to IR.
type job struct {
	*unit
	types   *types.Package
	checked chan struct{} // closed once others may import it

	turn, nextTurn chan struct{} // closed to hand on program.taken
}

// Len returns the number of modules that [Sources.Build] gives.
func (s *Sources) Len() int {
	n := 0
	for _, u := range s.units {
		if u.wanted {
			n++
		}
	}
	return n
}

// Build calls emit with the import path and the IR text of each package that
// was asked for, from up to jobs goroutines at once. It uses the sources up.
func (s *Sources) Build(ctx context.Context, jobs int, emit func(path string, text []byte) error) error {
	p := &program{
		Program: ssa.NewProgram(token.NewFileSet(), ssa.NaiveForm|ssa.InstantiateGenerics),
		cores:   semaphore.NewWeighted(int64(jobs)), jobs: map[*unit]*job{}, emit: emit, taken: map[string]bool{},
	}
	p.CreatePackage(types.Unsafe, nil, nil, true)
	turn := make(chan struct{})
	close(turn)
	for _, u := range s.units {
		j := &job{unit: u, checked: make(chan struct{})}
		if p.jobs[u] = j; u.wanted {
			j.turn, j.nextTurn = turn, make(chan struct{})
			turn = j.nextTurn
		}
	}
	group, running := errgroup.WithContext(ctx)
	unfinished := semaphore.NewWeighted(int64(jobs) + maxWaiting)
	for _, u := range s.units {
		// Jobs start in order, so one that waits for its imports cannot keep them from a core.
		if unfinished.Acquire(running, 1) != nil || p.cores.Acquire(running, 1) != nil {
			break
		}
		group.Go(func() error {
			defer unfinished.Release(1)
			return p.run(running, p.jobs[u])
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// run begins with a core. On failure it may keep it, since then all jobs stop.
func (p *program) run(ctx context.Context, j *job) (err error) {
	var m *module
	defer func() {
		if cause := recover(); cause != nil {
			place := j.path
			if m != nil && m.caller != nil {
				place = m.caller.symbol
			}
			err = fmt.Errorf("cannot lower %s: %v", place, cause)
		}
	}()
	pkg, files, info, err := p.check(ctx, j)
	if err != nil {
		return err
	}
	if !j.wanted {
		p.cores.Release(1)
		return nil
	}
	m = newModule(p, pkg)
	m.defineOwn(files, info)
	p.cores.Release(1)
	if err := await(ctx, j.turn); err != nil {
		return err
	}
	if err := p.cores.Acquire(ctx, 1); err != nil {
		return err
	}
	defer p.cores.Release(1)
	m.defineShared(p.taken)
	close(j.nextTurn)
	m.describeOperations()
	text, err := m.Text()
	if err != nil {
		return err
	}
	return p.emit(j.path, text)
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// check parses a package, checks its types and makes it known to go/ssa.
func (p *program) check(ctx context.Context, j *job) (*ssa.Package, []*ast.File, *types.Info, error) {
	var files []*ast.File
	for _, f := range j.files {
		syntax, err := parser.ParseFile(p.Fset, f.path, f.text, parser.SkipObjectResolution)
		if err != nil {
			return nil, nil, nil, err
		}
		files = append(files, syntax)
	}
	j.files = nil
	imports := importer{"unsafe": types.Unsafe}
	for path, u := range j.imports {
		if err := await(ctx, p.jobs[u].checked); err != nil {
			return nil, nil, nil, err
		}
		imports[path] = p.jobs[u].types
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}
	var problems []error
	config := types.Config{Importer: imports, Sizes: sizes, GoVersion: j.goVersion, Error: func(err error) { problems = append(problems, err) }}
	if j.types, _ = config.Check(j.path, p.Fset, files, info); len(problems) > 0 {
		return nil, nil, nil, fmt.Errorf("package %s does not compile for linux/amd64 without cgo, by the rules of %s:\n%w", j.path, runtime.Version(), firstFew(problems))
	}
	p.numberLocalTypes(info)
	p.notePromotedFields(info)
	p.creating.Lock()
	defer p.creating.Unlock()
	defer close(j.checked)
	return p.CreatePackage(j.types, files, info, true), files, info, nil
}

type importer map[string]*types.Package

func (imports importer) Import(path string) (*types.Package, error) {
	if pkg := imports[path]; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("the go command did not list %s", path)
}

// build builds a package, and returns the functions that it declares. Generic
// ones are left out, since only their instances have code.
func (p *program) build(pkg *ssa.Package, files []*ast.File, info *types.Info) []*ssa.Function {
	p.creating.RLock()
	defer p.creating.RUnlock()
	pkg.Build()
	functions := []*ssa.Function{pkg.Func("init")}
	for _, f := range files {
		for _, decl := range f.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Name != "_" {
				if fn := p.FuncValue(info.Defs[decl.Name].(*types.Func)); fn.TypeParams().Len() == 0 {
					functions = append(functions, fn)
					decl.Body = nil // fn would keep it alive
				}
			}
		}
	}
	return functions
}

func (p *program) method(t types.Type, method types.Object) *ssa.Function {
	p.creating.RLock()
	defer p.creating.RUnlock()
	return p.LookupMethod(t, method.Pkg(), method.Name())
}
