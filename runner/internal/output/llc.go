package output

import (
	"context"
	"fmt"
	"os"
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

// llcPatience is the least that llc gets for a module, since a short timeout is meant for passes.
const llcPatience = 10 * time.Minute

// llc sizes a whole module at a time.
type llc struct {
	config *config.Config
	host   *engine.Host
}

const llcInput = "in.ll"

func (l llc) Size(ctx context.Context, from Source, results []*store.Result) (metric.Values, error) {
	if len(results) == 0 {
		return nil, nil
	}
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()

	file, err := l.compile(ctx, folder, from)
	if err != nil {
		if full := folder.CheckRoom(err.Error()); full != nil {
			return nil, full
		}
		first, _, _ := strings.Cut(folder.Hide(err.Error()), "\n")
		for _, r := range results {
			r.NoSize = first
		}
		return nil, ctx.Err()
	}
	for _, r := range results {
		r.NoSize = "llc's object has no symbol for it"
		if f := file.Named(r.Function); f != nil {
			r.Values[metric.CodeBytes], r.NoSize = f.CodeBytes, ""
		}
	}
	return nil, nil
}

func (l llc) compile(ctx context.Context, folder scratch.Folder, from Source) (*object.File, error) {
	path := folder.Path(llcInput)
	if _, err := from.Worker.Call(ctx, protocol.Request{Op: protocol.OpEmit, Module: from.File, Pairs: from.Pairs, Path: path}); err != nil {
		return nil, err
	}
	if l.config.Optnone == config.OptimizeOptnone {
		if err := blankOptnoneIn(path); err != nil {
			return nil, err
		}
	}
	return l.run(ctx, folder)
}

func (l llc) run(ctx context.Context, folder scratch.Folder) (*object.File, error) {
	path := folder.Path("out.o")
	words := slices.Concat(l.host.Expand(l.config.Codegen.LLC), []string{"-filetype=obj", "-o", path, folder.Path(llcInput)})
	timeout := max(time.Duration(l.config.Timeout), llcPatience)
	ended, err := folder.Run(ctx, l.host.Root, l.host.Env, timeout, protocol.Exec{Words: words, Limited: []string{path}})
	if err != nil {
		return nil, err
	}
	if ended.TimedOut || strings.Contains(ended.Failure, "killed") {
		l.host.Doubt("llc was stopped")
	}
	if ended.Failure != "" {
		return nil, fmt.Errorf("llc failed with %s: %s", ended.Failure, cause(ended.Output))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := object.Read(data)
	if err != nil {
		return nil, fmt.Errorf("llc's object: %w", err)
	}
	return file, nil
}

// cause skips the warnings that may come before a compiler's error.
func cause(output string) string {
	for line := range strings.Lines(output) {
		if strings.Contains(strings.ToLower(line), "error") {
			return line
		}
	}
	return output
}
