package output

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/object"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// toolPatience is the least that llc or an assembler gets for a module, since a short timeout is meant for what is measured.
const toolPatience = 10 * time.Minute

// llc sizes a whole module at a time.
type llc struct {
	config *config.Config
	host   *engine.Host
}

func (l llc) Size(ctx context.Context, from Source, results []*store.Result, rest *store.Batch) error {
	folder, err := scratch.New()
	if err != nil {
		return err
	}
	defer folder.Remove()

	whole := &rest.Modules[0]
	delete(whole.Values, metric.DataBytes) // the object has jump tables and unwind tables too
	for _, r := range results {
		delete(r.Values, metric.DataBytes)
	}
	var file *object.File
	if err = l.compile(ctx, folder, from, folder.Path(objectFile)); err == nil {
		file, err = openObject(folder.Path(objectFile))
	}
	if err != nil {
		if full := folder.CheckRoom(err.Error()); full != nil {
			return full
		}
		first, _, _ := strings.Cut(folder.Hide(err.Error()), "\n")
		for _, r := range results {
			r.NoSize = first
		}
		return ctx.Err()
	}
	whole.Values[metric.DataBytes] = file.DataBytes

	var unowned int64
	for _, f := range file.Functions {
		unowned += f.CodeBytes
	}
	sized := map[*object.Function]bool{} // two names may lead to one
	for _, r := range results {
		f := file.Named(r.Function)
		switch {
		case f == nil:
			r.NoSize = "llc's object has no symbol for it"
		case sized[f]:
			r.Values[metric.CodeBytes], r.NoSize = 0, ""
		default:
			r.Values[metric.CodeBytes], r.NoSize = f.CodeBytes, ""
			sized[f], unowned = true, unowned-f.CodeBytes
		}
	}
	if unowned > 0 {
		rest.Results = append(rest.Results, unownedCode(whole.Module, unowned, results))
	}
	return nil
}

// unownedCode is the row of what only the code generator made. It has no IR, and so 0 of what is counted in the functions' own.
func unownedCode(module string, bytes int64, functions []*store.Result) store.Result {
	r := store.Result{Module: module, Function: store.Unowned, Status: store.OK, Values: metric.Values{metric.Instructions: 0}}
	for _, f := range functions {
		for key := range f.Values {
			if key.Metric().Source != metric.Checker {
				r.Values[key] = 0
			}
		}
	}
	r.Values[metric.CodeBytes] = bytes
	return r
}

func (l llc) WriteObject(ctx context.Context, from Source, path string) error {
	folder, err := scratch.New()
	if err != nil {
		return err
	}
	defer folder.Remove()
	const model = "-relocation-model"
	if config.Mentions(l.config.Codegen.LLC, model) {
		return l.compile(ctx, folder, from, path)
	}
	return l.compile(ctx, folder, from, path, model+"=pic")
}

func (l llc) compile(ctx context.Context, folder scratch.Folder, from Source, out string, options ...string) error {
	in := folder.Path("in.ll")
	if _, err := from.Worker.Call(ctx, protocol.Request{Op: protocol.OpEmit, Module: from.File, Pairs: from.Pairs, Path: in}); err != nil {
		return err
	}
	if l.config.Optnone == config.OptimizeOptnone {
		if err := blankOptnoneIn(in); err != nil {
			return err
		}
	}
	words := slices.Concat(l.host.Expand(l.config.Codegen.LLC), options, []string{"-filetype=obj", "-o", out, in})
	timeout := max(time.Duration(l.config.Timeout), toolPatience)
	ended, err := l.host.Starter.Run(ctx, folder, timeout, protocol.Exec{Words: words, Limited: []string{out}})
	if err != nil {
		return err
	}
	if ended.TimedOut || strings.Contains(ended.Failure, "killed") {
		l.host.Doubt("llc was stopped")
	}
	if ended.Failure != "" {
		return fmt.Errorf("llc failed with %s: %s", ended.Failure, fromCause(ended.Output))
	}
	return nil
}

// fromCause skips the warnings that may come before a tool's error.
func fromCause(output string) string {
	rest := output
	for line := range strings.Lines(output) {
		if strings.Contains(strings.ToLower(line), "error") {
			return rest
		}
		rest = rest[len(line):]
	}
	return output
}
