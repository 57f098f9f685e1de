package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/optbench/optbench/gate"
	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/store"
)

// showRun prints the summary of a run, writes the report, and ends with what to do next. The measurement may be nil.
func showRun(ctx context.Context, db *store.Store, run int64, results string, noReport bool, m *report.Measurement) error {
	summary, err := report.Summarise(ctx, db, run, newInvocation(results, m))
	if err != nil {
		return err
	}
	if _, err := fmt.Println(summary.Results); err != nil {
		return err
	}
	if !noReport {
		if err := writeSite(ctx, db, results, report.SiteOptions{Reuse: true}, m); err != nil {
			return err
		}
	}
	_, err = fmt.Print(summary.Next)
	return err
}

// measurement says how to repeat a run, and which other commands take its config.
func (o runOptions) measurement(ctx context.Context, run int64, args []string, cfg *config.Config) *report.Measurement {
	m := &report.Measurement{
		Run: run, Config: args,
		CanExplain: func(pipeline string) bool { return runner.CanExplain(ctx, cfg, pipeline) },
		CanGate:    func(base string) bool { return gate.CanJudge(ctx, cfg, base) },
	}
	if len(args) > 0 && filepath.Clean(args[0]) == defaultConfig {
		m.Config = nil
	}
	if choice := os.Getenv("OPTBENCH_OPTNONE"); choice != "" { // which is what --optnone sets
		m.Variables = []string{"OPTBENCH_OPTNONE=" + choice}
	}
	if o.KeepGoing {
		m.Flags = append(m.Flags, "--keep-going")
	}
	if o.Jobs > 0 {
		m.Flags = append(m.Flags, "--jobs", strconv.Itoa(o.Jobs))
	}
	if o.Built {
		m.RunFlags = append(m.RunFlags, "--no-build")
	}
	if o.on != "" {
		m.RunFlags = append(m.RunFlags, "--on", o.on)
	}
	return m
}

func newInvocation(results string, m *report.Measurement) report.Invocation {
	build, _ := debug.ReadBuildInfo()
	in := report.Invocation{Program: programWords(os.Args[0], build), Measurement: m}
	if filepath.Clean(results) != "results" {
		in.Results = []string{"--results", results}
	}
	return in
}

// builtByGoRun matches where `go run` puts a program: in a temporary folder, or in its cache.
var builtByGoRun = regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)/[^/]+$`)

// programWords returns what the user types to start the program that was started as path. The build may be nil.
func programWords(path string, build *debug.BuildInfo) []string {
	if builtByGoRun.MatchString(path) && build != nil && build.Main.Path != "" {
		return []string{"go", "run", packageName(build)}
	}
	name := filepath.Base(path)
	if onPath, err := process.Find("", name); err == nil && onPath == path {
		return []string{name}
	}
	return []string{path}
}

// packageName names the main package for `go run`: by its folder from the root of its module, and by its path from anywhere else.
func packageName(build *debug.BuildInfo) string {
	folder := "." + strings.TrimPrefix(build.Path, build.Main.Path)
	goMod, _ := os.ReadFile("go.mod") // without one it names no module
	switch {
	case modfile.ModulePath(goMod) == build.Main.Path:
		return folder
	case build.Main.Sum != "": // it was downloaded
		return build.Path + "@" + build.Main.Version
	}
	return build.Path
}
