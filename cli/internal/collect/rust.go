package collect

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
)

// linkCrate finds the unit's dependencies among the crates before it, and adds it to those.
func (u *unit) linkCrate(crates map[string]*unit) {
	u.deps = map[string]*unit{}
	for _, extern := range u.Crate.Externs {
		if dep := crates[extern.Stem()]; dep != nil {
			u.deps[extern.Path] = dep
		}
	}
	crates[u.Crate.Stem] = u
}

// emitRust returns the IR that rustc's optimiser would receive for a crate.
//
// A crate takes in the paths and symbol hashes of its dependencies. So it is compiled
// against libraries that were made here in the same way, and not against the build's.
func (c *collector) emitRust(ctx context.Context, u *unit) ([]byte, error) {
	externs := u.externs()
	dir, err := os.MkdirTemp(c.scratch, "")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // or else it goes with the scratch folder
	libraries := filepath.Join(c.scratch, "crates")
	if err := os.MkdirAll(libraries, 0o700); err != nil {
		return nil, err
	}
	flags := optimisingRust(u.Flags)
	library := filepath.Join(libraries, fmt.Sprintf("lib%s-%d", u.Crate.Name, u.index))
	switch {
	case !u.isLibrary():
		library = ""
	case c.needsRlibs(ctx, u):
		library += ".rlib"
		flags = slices.DeleteFunc(slices.Clone(flags), isCrateType) // any other type would be linked
		flags = append(flags, invocation.Flag{"--crate-type=rlib", "-Cembed-bitcode=no", "--emit=link=" + library})
	default:
		library += ".rmeta"
		flags = append(slices.Clip(flags), invocation.Flag{"--emit=metadata=" + library})
	}
	output := filepath.Join(dir, "crate.ll")
	u.tool = c.versionOf(ctx, u, u.Compiler)
	err = c.command(u,
		[]string{u.Compiler},
		invocation.Words(flags),
		invocation.Words(u.Crate.Search),
		externs,
		u.remaps(),
		[]string{"-Cmetadata=" + u.stem}, // cargo's own is a hash that may cover a path
		[]string{"-Cno-prepopulate-passes", "-Ccodegen-units=1", "--cap-lints=allow", "-Ldependency=" + libraries},
		[]string{"--out-dir", dir, "--emit=llvm-ir=" + output, u.Source},
	).Run(ctx)
	if err != nil {
		return nil, firstError(err)
	}
	u.library = library
	return os.ReadFile(output)
}

// remaps returns a flag for each place. Of those that match a path, the last counts.
func (u *unit) remaps() []string {
	var words []string
	for _, p := range u.places {
		words = append(words, "--remap-path-prefix="+p.dir+"="+p.name)
	}
	return words
}

func isCrateType(flag invocation.Flag) bool { return flag[0] == "--crate-type" }

// needsRlibs tries whether a rustc is of the older kind, which makes no IR
// for a program unless its dependencies have machine code as well as metadata.
func (c *collector) needsRlibs(ctx context.Context, u *unit) bool {
	needs, _ := c.rlibNeeds.get([]string{u.Compiler, u.Getenv("RUSTUP_TOOLCHAIN")}, func() (bool, error) {
		try := func(source string, flags ...string) error {
			compile := c.command(u, []string{u.Compiler, "-", "--out-dir", c.scratch}, flags)
			compile.Stdin = strings.NewReader(source)
			return compile.Run(ctx)
		}
		library := filepath.Join(c.scratch, fmt.Sprintf("libtrial-%d.rmeta", u.index))
		err := try("", "--crate-name=trial", "--crate-type=lib", "--emit=metadata="+library)
		if err == nil {
			err = try("extern crate trial; fn main() {}", "--extern=trial="+library, "--emit=llvm-ir")
		}
		return err != nil, nil
	})
	return needs
}

// externs waits for the unit's dependencies, and returns the flags that name them.
func (u *unit) externs() []string {
	var words []string
	for _, extern := range u.Crate.Externs {
		path := extern.Path
		if dep := u.deps[path]; dep != nil {
			<-dep.done
			if dep.library != "" {
				path = dep.library
			}
		}
		if path == "" {
			words = append(words, "--extern", extern.Name)
		} else {
			words = append(words, "--extern", extern.Name+"="+path)
		}
	}
	return words
}

// isLibrary is false for a procedural macro, which its dependants must be able to run.
func (u *unit) isLibrary() bool {
	return slices.ContainsFunc(u.Crate.Types, func(kind string) bool { return kind == "lib" || kind == "rlib" || kind == "dylib" })
}

// optimisingRust is like [optimising]. It keeps the debug assertions that level 0 implies.
func optimisingRust(flags []invocation.Flag) []invocation.Flag {
	level, choosesAssertions := "0", false
	for _, flag := range flags {
		if value, found := strings.CutPrefix(flag[0], "-Copt-level="); found {
			level = value
		}
		choosesAssertions = choosesAssertions || strings.HasPrefix(flag[0], "-Cdebug-assertions")
	}
	if level != "0" {
		return flags
	}
	flags = append(slices.Clone(flags), invocation.Flag{"-Copt-level=2"})
	if !choosesAssertions {
		flags = append(flags, invocation.Flag{"-Cdebug-assertions=on"})
	}
	return flags
}
