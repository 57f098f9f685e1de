package opt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
	"github.com/optbench/optbench/workloads"
)

// printingPatience stretches the timeout of an opt that prints functions round every pass.
const printingPatience = 30

// CanTrace is part of [engine.Tracer].
func (*Engine) CanTrace(string) bool { return true }

// Trace makes it an [engine.Tracer]. Passes have LLVM's names, such as InstCombinePass.
func (e *Engine) Trace(ctx context.Context, m *engine.Module, functions []string, effort int) (store.ModuleTrace, error) {
	input, err := workloads.ReadFile(m.File.Path)
	if err != nil {
		return store.ModuleTrace{}, err
	}
	functions = afford(optlog.Bodies(string(input), func(string) bool { return true }, false), functions, effort)
	folder, err := scratch.New()
	if err != nil {
		return store.ModuleTrace{}, err
	}
	defer folder.Remove()
	remarks, statistics := folder.Path("remarks.yaml"), folder.Path("statistics.json")
	options := []string{"-pass-remarks-output=" + remarks, "-stats", "-stats-json", "-info-output-file=" + statistics}
	histories, ended, err := e.follow(ctx, folder, m, functions, false, options...)
	if err != nil {
		return store.ModuleTrace{}, err
	}
	if ended.Failure != "" {
		return store.ModuleTrace{}, fmt.Errorf("with -print-changed: %s", optlog.Cause(ended.Message()))
	}

	release, err := e.release(ctx, m)
	if err != nil {
		return store.ModuleTrace{}, err
	}
	trace := store.ModuleTrace{Functions: map[string]blame.Trace{}}
	for name, history := range histories {
		history.Release = release
		trace.Functions[name] = history.Trace
	}
	trace.Events, err = readEvents(remarks, statistics)
	return trace, err
}

var llvmVersion = regexp.MustCompile(`LLVM version (\d+)`)

// release returns LLVM's major version, or "". It asks through the whole command, since that may be a script.
func (e *Engine) release(ctx context.Context, m *engine.Module) (string, error) {
	folder, err := scratch.New()
	if err != nil {
		return "", err
	}
	defer folder.Remove()
	ended, err := e.WithOptions("--version").Invoke(ctx, folder, m, protocol.Exec{})
	printed, _ := os.ReadFile(e.OutputPath(folder)) // where standard output goes without {out}
	if match := llvmVersion.FindStringSubmatch(ended.Output + string(printed)); match != nil {
		return match[1], err
	}
	return "", err
}

// afford returns the first functions that one run can follow, and then callees of theirs, the nearest first.
func afford(bodies map[string]optlog.Body, asked []string, effort int) (chosen []string) {
	// Costs are in instructions printed. To print a function, opt also walks the module's globals and metadata.
	// To follow a function takes about 15 times as long as to optimise it, so the budget grows by less than the module does.
	var moduleSize int64
	for _, body := range bodies {
		moduleSize += body.Instructions
	}
	overhead := moduleSize / 100
	budget := int64(effort) * (10_000 + moduleSize/10)

	spent, taken := int64(0), map[string]bool{}
	take := func(name string, limit int64) {
		body, defined := bodies[name]
		cost := body.Instructions + overhead
		if defined && !taken[name] && (spent+cost <= limit || len(chosen) == 0) {
			spent, taken[name], chosen = spent+cost, true, append(chosen, name)
		}
	}
	for _, name := range asked {
		take(name, budget/2)
	}
	for next := 0; next < len(chosen); next++ {
		for _, callee := range slices.Sorted(maps.Keys(bodies[chosen[next]].Globals)) {
			take(callee, budget)
		}
	}
	for _, name := range asked {
		take(name, budget)
	}
	return chosen
}

var errNoLog = errors.New("the command printed no passes; a script must pass its arguments on to opt, as \"$@\" does, and leave its standard error alone")

// follow runs opt with -print-changed. If that fails, the histories go as far as it came.
func (e *Engine) follow(ctx context.Context, folder scratch.Folder, m *engine.Module, functions []string, listed bool, options ...string) (map[string]*optlog.History, scratch.Result, error) {
	path := folder.Path("changes.txt")
	printing := e.WithOptions(slices.Concat(optlog.ChangeOptions, filter(functions), options)...).WithPatience(printingPatience)
	ended, err := printing.Invoke(ctx, folder, m, protocol.Exec{Stderr: path})
	if err != nil {
		return nil, ended, err
	}
	names := map[string]bool{}
	for _, name := range functions {
		names[name] = true
	}
	wanted := func(name string) bool { return names[name] }

	var output map[string]optlog.Body
	if ended.Failure == "" {
		text, err := workloads.ReadFile(e.OutputPath(folder))
		if err != nil {
			return nil, ended, err
		}
		output = map[string]optlog.Body{}
		maps.Copy(output, optlog.Bodies(string(text), wanted, listed))
	}
	log, err := os.Open(path)
	if err != nil {
		return nil, ended, err
	}
	defer func() { _ = log.Close() }() // nothing was written
	histories, err := optlog.Follow(log, wanted, output, listed)
	switch {
	case err != nil:
	case ended.Failure != "":
		ended.Output, err = optlog.Complaint(log)
	case len(histories) == 0 && len(functions) > 0:
		err = errNoLog
	}
	return histories, ended, err
}

// filter returns the options that limit the log to some functions. It has none if opt would split a name at a comma.
func filter(functions []string) (options []string) {
	for _, name := range functions {
		if strings.Contains(name, ",") {
			return nil
		}
		options = append(options, "-filter-print-funcs="+name)
	}
	return options
}

// readEvents reads those of the files that opt wrote.
func readEvents(remarksPath, statisticsPath string) ([]store.Event, error) {
	report, _ := os.ReadFile(statisticsPath)
	events := optlog.Statistics(string(report))
	file, err := os.Open(remarksPath)
	if errors.Is(err, os.ErrNotExist) {
		return events, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	remarks, err := optlog.Remarks(file)
	return append(events, remarks...), err
}
