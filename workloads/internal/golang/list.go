package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/optbench/optbench/internal/process"
)

// pinned makes the choice of files the same on every machine. The experiments are
// an empty list, since an empty variable would give way to `go env -w`.
var pinned = []string{
	"GOOS=linux", "GOARCH=amd64", "GOAMD64=v1", "CGO_ENABLED=0", "GOEXPERIMENT=,", "GOFIPS140=off", "GOPACKAGESDRIVER=off",
}

// Sources are the packages that some patterns match, and all that they import.
type Sources struct {
	Toolchain string // the version of the go command

	units []*unit // each after its imports, in an order that follows from import paths alone
}

// A unit is one package. Its files are read once, so that what is hashed is what is lowered.
type unit struct {
	path      string
	wanted    bool // a pattern matched it
	goVersion string
	files     []file
	imports   map[string]*unit // by the path in the source; unsafe is left out
}

type file struct {
	path string
	text []byte
}

// List finds and reads the packages that the patterns match, as seen from dir.
func List(ctx context.Context, dir string, patterns []string) (*Sources, error) {
	config := &packages.Config{
		Context: ctx, Dir: dir, Env: append(os.Environ(), pinned...),
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}
	toolchain, err := goCommand(config, "env", "GOVERSION")
	if err != nil {
		return nil, err
	}
	if err := checkPatterns(config, patterns); err != nil {
		return nil, err
	}
	roots, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, err
	}
	sources := &Sources{Toolchain: toolchain}
	if err := sources.read(roots); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(sources.units, func(u *unit) bool { return u.wanted }) {
		return nil, fmt.Errorf("no package with code for linux/amd64 matches %s", strings.Join(patterns, " "))
	}
	return sources, nil
}

func goCommand(config *packages.Config, args ...string) (string, error) {
	command := process.Command{Words: append([]string{"go"}, args...), Dir: config.Dir, Env: config.Env}
	out, err := command.Output(config.Context)
	if errors.Is(err, process.ErrNotFound) {
		return "", errors.New("reading Go packages needs the go command, which is not on PATH; install Go, or take this workload out of the config")
	}
	if failed, ok := errors.AsType[*process.Error](err); ok && failed.Stderr != "" {
		return "", errors.New(failed.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}

// checkPatterns refuses a wildcard that matches nothing, of which the go
// command only warns, and go/packages says nothing at all.
func checkPatterns(config *packages.Config, patterns []string) error {
	for _, pattern := range patterns {
		if strings.TrimSpace(pattern) == "" || strings.HasPrefix(pattern, "-") {
			return fmt.Errorf("%q is not a package pattern", pattern)
		}
		if !strings.Contains(pattern, "...") {
			continue
		}
		matches, err := goCommand(config, "list", "-e", "-find", "--", pattern)
		if err != nil {
			return err
		}
		if matches == "" {
			return fmt.Errorf("no package matches %s", pattern)
		}
	}
	return nil
}

func (s *Sources) read(roots []*packages.Package) error {
	slices.SortFunc(roots, func(a, b *packages.Package) int { return strings.Compare(a.ID, b.ID) })
	units := map[*packages.Package]*unit{}
	var problems []error
	for pkg := range packages.Postorder(roots) {
		for _, problem := range pkg.Errors {
			problems = append(problems, errors.New(strings.TrimPrefix(problem.Error(), "-: ")))
		}
		if pkg.PkgPath == "unsafe" || len(pkg.GoFiles) == 0 {
			continue
		}
		u, err := readUnit(pkg, units)
		if err != nil {
			return err
		}
		units[pkg], s.units = u, append(s.units, u)
	}
	for _, root := range roots {
		if u := units[root]; u != nil {
			u.wanted = true
		}
	}
	return firstFew(problems)
}

func readUnit(pkg *packages.Package, units map[*packages.Package]*unit) (*unit, error) {
	u := &unit{path: pkg.PkgPath, imports: map[string]*unit{}}
	if pkg.Module != nil {
		u.goVersion = "go" + cmp.Or(pkg.Module.GoVersion, "1.16") // the go command's default
	}
	for path, dependency := range pkg.Imports {
		if imported := units[dependency]; imported != nil {
			u.imports[path] = imported
		}
	}
	for _, path := range pkg.GoFiles {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		u.files = append(u.files, file{path, text})
	}
	return u, nil
}

func firstFew(problems []error) error {
	const most = 10
	if len(problems) > most {
		problems = append(problems[:most:most], fmt.Errorf("and %d more", len(problems)-most))
	}
	return errors.Join(problems...)
}
