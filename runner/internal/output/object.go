package output

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/object"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

const objectFile = "out.o"

func openObject(path string) (*object.File, error) {
	data, err := readOutput(path)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, errNoOutput
	}
	file, err := object.Read(data)
	if err != nil {
		return nil, &InvalidError{fmt.Errorf("the output is no object: %w", err)}
	}
	return file, nil
}

func readObject(_ context.Context, path string) (parts, error) {
	file, err := openObject(path)
	if err != nil {
		return parts{}, err
	}
	found := parts{whole: metric.Values{metric.DataBytes: file.DataBytes}}
	for _, f := range file.Functions {
		values := metric.Values{metric.CodeBytes: f.CodeBytes}
		if f.Instructions >= 0 {
			values[metric.Instructions] = f.Instructions
		}
		if f.Name == object.Unowned {
			f.Name = store.Unowned
		}
		found.functions = append(found.functions, function{f.Name, values, f.Listing})
	}
	return found, nil
}

// An assembler makes an object of assembly, off the clock.
type assembler struct {
	config *config.Config
	host   *engine.Host
	words  []string
}

func assemblerOf(p config.Pipeline) []string {
	if len(p.Assemble) > 0 {
		return p.Assemble
	}
	return []string{"as", config.In, "-o", config.Out}
}

func (a assembler) read(ctx context.Context, path string) (parts, error) {
	out := path + ".o"
	if err := a.assemble(ctx, path, out); err != nil {
		return parts{}, err
	}
	return readObject(ctx, out)
}

func (a assembler) assemble(ctx context.Context, path, out string) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 { // which would make a valid object
		return errNoOutput
	}
	folder, err := scratch.New()
	if err != nil {
		return err
	}
	defer folder.Remove()
	run := protocol.Exec{Words: a.host.Expand(a.words, config.In, path, config.Out, out), Limited: []string{out}}
	if !config.Mentions(a.words, config.In) {
		run.Stdin = path
	}
	ended, err := a.host.Starter.Run(ctx, folder, max(time.Duration(a.config.Timeout), toolPatience), run)
	if err != nil {
		return err
	}
	if ended.Failure != "" {
		return &InvalidError{fmt.Errorf("the assembler refused the output (%s): %s", ended.Failure, fromCause(ended.Output))}
	}
	return nil
}
