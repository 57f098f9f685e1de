package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/process"
)

var errNoClang = errors.New("this needs clang, and neither clang nor clang-N is on PATH: install it, or name it with --clang")

// FindClang returns the path of the clang that is named; or else of clang, or of the newest clang-N, on PATH.
func FindClang(named string) (string, error) {
	if named != "" {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path, err := process.Find(here, named)
		if err != nil {
			return "", fmt.Errorf("--clang: %w", err)
		}
		return path, nil
	}
	if path, err := process.Find("", "clang"); err == nil {
		return path, nil
	}
	const newest, oldest = 40, 14
	for version := newest; version >= oldest; version-- {
		if path, err := process.Find("", "clang-"+strconv.Itoa(version)); err == nil {
			return path, nil
		}
	}
	return "", errNoClang
}

// buildOnlyVariables would make a compiler write a dependency file, or look for the jobserver of a build that has ended.
var buildOnlyVariables = []string{"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES", "MAKEFLAGS", "MFLAGS", "CARGO_MAKEFLAGS"}

// command returns one that runs where the unit's compiler did, and with its variables.
func (c *collector) command(u *unit, words ...[]string) process.Command {
	env := slices.Clone(u.Env)
	if env == nil {
		env = os.Environ()
	}
	env = slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(buildOnlyVariables, name)
	})
	// Of two values the later counts. So __DATE__ is fixed unless the build fixes it, and a gcc that is a link to ccache caches nothing.
	env = slices.Concat([]string{"SOURCE_DATE_EPOCH=0"}, env, []string{"CCACHE_DISABLE=1", "TMPDIR=" + c.scratch})
	return process.Command{Words: slices.Concat(words...), Dir: c.workDir(u), Env: env}
}

// workDir allows for a database that has outlived its build folder.
func (c *collector) workDir(u *unit) string {
	if _, err := os.Stat(u.Dir); err != nil {
		return c.scratch
	}
	return u.Dir
}

// versionOf returns the first line that a compiler says of itself.
func (c *collector) versionOf(ctx context.Context, u *unit, program string) string {
	version, _ := c.versions.get([]string{program, u.Getenv("RUSTUP_TOOLCHAIN")}, func() (string, error) {
		out, err := c.command(u, []string{program, "--version"}).Output(ctx)
		line, _, _ := strings.Cut(string(out), "\n")
		return line, err
	})
	return cmp.Or(version, filepath.Base(program)) // not every compiler has the option
}

// firstError shortens the failure of a compiler to the line that matters.
func firstError(err error) error {
	failure, ok := errors.AsType[*process.Error](err)
	if !ok || failure.Stderr == "" {
		return err
	}
	lines := strings.Split(failure.Stderr, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		return strings.Contains(line, "error: ") || strings.HasPrefix(line, "error[")
	})
	return errors.New(lines[max(0, at)])
}
