package collect

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
	"github.com/optbench/optbench/internal/process"
)

// A driver is a C or C++ compiler, with those flags of a unit that it takes.
type driver struct {
	words           []string // the program, its target, and what keeps it quiet
	flags, includes []invocation.Flag
	refused         []invocation.Flag
	isClang         bool
	mapsMacros      bool // it can rename the paths in __FILE__
}

// driverFor chooses the compiler for a unit. A preprocessed file suits the compiler
// that made it, so that is the build's own where it can be. IR always comes from clang.
func (c *collector) driverFor(ctx context.Context, u *unit) (driver, error) {
	_, err := process.Find("", u.Compiler)
	isClang := strings.HasPrefix(filepath.Base(u.Compiler), "clang")
	useOwn := c.Clang == "" && err == nil && (isClang || c.As == Source)

	d := driver{words: []string{u.Compiler, "-w"}, isClang: isClang || !useOwn}
	if !useOwn {
		if d.words[0], err = FindClang(c.Clang); err != nil {
			return driver{}, err
		}
		if target := u.Target(); target != "" {
			d.words = append(d.words, "--target="+target)
		}
	}
	if d.isClang {
		// Unlike -w, this also lifts the errors for what GCC only warns of, such as an implicit declaration.
		d.words[1] = "-Wno-everything"
	}
	for _, flag := range u.Flags {
		if isTarget(flag) { // code for another target would be no stand-in
			d.words = append(d.words, flag...)
		} else {
			d.flags = append(d.flags, flag)
		}
	}
	d.includes = slices.Clone(u.Includes)
	return c.withoutRefused(ctx, u, d)
}

func isTarget(flag invocation.Flag) bool {
	return flag[0] == "-target" || strings.HasPrefix(flag[0], "--target=")
}

// isUniversal tells the flags that every compiler takes. They also differ most from source to source.
func isUniversal(flag invocation.Flag) bool {
	_, isSearch := flag.SearchDir()
	_, isForced := flag.ForcedHeader()
	return isSearch || isForced || strings.HasPrefix(flag[0], "-D") || strings.HasPrefix(flag[0], "-U")
}

func (c *collector) withoutRefused(ctx context.Context, u *unit, d driver) (driver, error) {
	macroMap := invocation.Flag{"-fmacro-prefix-map=a=b"}
	doubtful := slices.DeleteFunc(slices.Concat(d.flags, d.includes, []invocation.Flag{macroMap}), isUniversal)
	trial := slices.Concat(d.words, []string{"-x", string(u.Language), "-o", "-", "-E", "/dev/null"})
	refused, err := c.refusals.get(slices.Concat(trial, invocation.Words(doubtful)), func() ([]invocation.Flag, error) {
		return findRefused(doubtful, func(flags []invocation.Flag) error {
			return c.command(u, trial, invocation.Words(flags)).Run(ctx)
		})
	})
	if err != nil {
		return driver{}, fmt.Errorf("%s fails on an empty file: %w", filepath.Base(d.words[0]), firstError(err))
	}
	isRefused := func(flag invocation.Flag) bool { return containsFlag(refused, flag) }
	d.flags = slices.DeleteFunc(d.flags, isRefused)
	d.includes = slices.DeleteFunc(d.includes, isRefused)
	d.mapsMacros = !isRefused(macroMap)
	d.refused = slices.DeleteFunc(slices.Clone(refused), func(flag invocation.Flag) bool { return slices.Equal(flag, macroMap) })
	return d, nil
}

func containsFlag(flags []invocation.Flag, flag invocation.Flag) bool {
	return slices.ContainsFunc(flags, func(other invocation.Flag) bool { return slices.Equal(flag, other) })
}

// findRefused asks the compiler itself, since a list of what it refuses would be wrong for its next version.
func findRefused(flags []invocation.Flag, try func([]invocation.Flag) error) ([]invocation.Flag, error) {
	if try(flags) == nil {
		return nil, nil
	}
	if err := try(nil); err != nil {
		return nil, err
	}
	var accepted []invocation.Flag
	for range 2 { // the second round is for a flag that needs a later one
		var refused []invocation.Flag
		for _, flag := range flags {
			if try(append(slices.Clip(accepted), flag)) == nil {
				accepted = append(accepted, flag)
			} else {
				refused = append(refused, flag)
			}
		}
		flags = refused
	}
	return flags, nil
}

// optimising returns the flags, with -O2 if they do not optimise. Without it clang marks every
// function optnone and noinline, and leaves out the lifetimes and types that an optimiser is given.
func optimising(flags []invocation.Flag) []invocation.Flag {
	for _, flag := range slices.Backward(flags) {
		if flag[0] == "-O0" {
			break
		}
		if strings.HasPrefix(flag[0], "-O") {
			return flags
		}
	}
	return append(slices.Clone(flags), invocation.Flag{"-O2"})
}
