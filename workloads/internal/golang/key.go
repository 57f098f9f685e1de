package golang

import (
	"context"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
)

//go:embed *.go probe.txt
var ownSource embed.FS

// Describe writes all that the lowered modules depend on. The rest of the
// program, its passes above all, is no part of that. The IR's builder and
// printer count by what they make of a probe, and not by their source.
func (s *Sources) Describe(ctx context.Context, w io.Writer) error {
	fmt.Fprintln(w, s.Toolchain, runtime.Version(), toolsVersion(), pinned)
	names, err := fs.Glob(ownSource, "*")
	if err != nil {
		return err
	}
	for _, name := range names {
		text, err := ownSource.ReadFile(name)
		if err != nil {
			return err
		}
		file{name, text}.describe(w)
		if name == "probe.txt" {
			if err := describeProbe(ctx, w, text); err != nil {
				return err
			}
		}
	}
	for _, u := range s.units {
		fmt.Fprintf(w, "%q %t %q\n", u.path, u.wanted, u.goVersion)
		for _, path := range slices.Sorted(maps.Keys(u.imports)) {
			fmt.Fprintf(w, "import %q %q\n", path, u.imports[path].path)
		}
		for _, f := range u.files {
			f.describe(w)
		}
	}
	return nil
}

// describe leaves out the folder, so that two checkouts share what is cached.
func (f file) describe(w io.Writer) {
	fmt.Fprintf(w, "file %q %d\n%s", filepath.Base(f.path), len(f.text), f.text)
}

func describeProbe(ctx context.Context, w io.Writer, source []byte) error {
	probe := Sources{units: []*unit{{path: "probe", wanted: true, files: []file{{"probe.go", source}}}}}
	return probe.Build(ctx, 1, func(_ string, text []byte) error {
		_, err := w.Write(text)
		return err
	})
}

func toolsVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if dep.Path == "golang.org/x/tools" {
				return fmt.Sprint(dep.Version, dep.Sum, dep.Replace)
			}
		}
	}
	return ""
}
