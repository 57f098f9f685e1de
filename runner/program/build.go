package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// A build is a program in the making, with its files in one folder.
type build struct {
	*Program
	job    engine.Job
	folder scratch.Folder

	outputs []string // like the modules: IR, or the object itself
	objects []string
	linked  bool
}

// make returns a [*failure] if the pipeline's outputs give no program.
func (b *build) make(ctx context.Context, binary string) error {
	emitter, _ := b.Engine.(engine.Emitter) // it was chosen for that
	for i, m := range b.Modules {
		path, err := emitter.Emit(ctx, b.job, b.Pipeline, m, b.folder.Path(fmt.Sprint(i)))
		if errors.Is(err, engine.ErrFailed) {
			return &failure{store.Crash, fmt.Sprintf("there is no program, since on %s %v", m.Name, err)}
		} else if err != nil {
			return err
		}
		object := path
		if isIR(path) {
			object = strings.TrimSuffix(path, ".ll") + ".o"
			err = b.generate(ctx, protocol.Module{Path: path, Name: m.Name}, object)
		}
		if err != nil {
			return err
		}
		b.outputs, b.objects = append(b.outputs, path), append(b.objects, object)
	}
	err := b.link(ctx, b.objects, binary)
	b.linked = err == nil
	return err
}

func isIR(path string) bool { return filepath.Ext(path) == ".ll" }

// generate has the config's code generator make an object of IR. The built-in one is the commit's own, if its worker can write objects.
func (b *build) generate(ctx context.Context, file protocol.Module, object string) error {
	workers := b.Host.Inspectors
	if reader, ok := b.Engine.(engine.Reader); ok && slices.Contains(reader.Workers().Hello().Ops, protocol.OpObject) {
		workers = reader.Workers()
	}
	sizer, err := output.NewSizer(b.config, b.Host)
	if err != nil {
		return err
	}
	if err = sizer.WriteObject(ctx, output.Source{Worker: workers.Slot(b.job.Number), File: file}, object); err != nil && ctx.Err() == nil {
		return &failure{store.Invalid, b.folder.Hide(fmt.Sprintf("there is no program, since %s gets no code: %v", file.Name, err))}
	}
	return err
}

func (b *build) link(ctx context.Context, objects []string, binary string) error {
	const patience = 10 * time.Minute // a short timeout is meant for what is measured
	var words []string
	for _, word := range b.Recipe.Link {
		if word == config.Objects {
			words = append(words, objects...)
		} else { // within a word, they are for a shell
			words = append(words, b.expand([]string{word}, config.Objects, config.Quote(objects), config.Out, binary)...)
		}
	}
	_ = os.Remove(binary) // lest an earlier one is taken for it
	ended, err := b.Host.Starter.Run(ctx, b.folder, max(b.timeout(), patience), protocol.Exec{Words: words, Dir: b.config.Dir})
	if err != nil {
		return err
	}
	if _, err := os.Stat(binary); err != nil && ended.Failure == "" {
		ended.Failure = "it wrote no " + config.Out
	}
	if ended.Failure != "" {
		return &failure{store.Invalid, "the program does not link: " + strings.ReplaceAll(ended.Message(), binary, config.Out)}
	}
	return nil
}
