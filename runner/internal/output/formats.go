package output

import (
	"context"
	"fmt"
	"os"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
)

// A Format is a row of the table of what commands may write.
type Format struct {
	File    string // the name that {out} has
	Foreign bool   // see [store.Pipeline]

	// Commands returns what reading it runs, and Open a reader for the pipeline at a position of the config.
	Commands func(cfg *config.Config, p config.Pipeline) []engine.Command
	Open     func(cfg *config.Config, position int, host *engine.Host) (Reader, error)

	// Keep copies an output to where a program is made, as IR or as an object. It is nil for what cannot be linked.
	Keep func(ctx context.Context, cfg *config.Config, p config.Pipeline, host *engine.Host, from, to string) error
}

// Formats is the table. To add one, add its reader, its row and its name in package config.
var Formats = map[config.Output]Format{
	config.IR: {
		File: "out.ll", Keep: copyOutput,
		Commands: func(cfg *config.Config, _ config.Pipeline) []engine.Command {
			return append(SizerCommands(cfg), inspector)
		},
		Open: func(cfg *config.Config, position int, host *engine.Host) (Reader, error) {
			sizer, err := NewSizer(cfg, host)
			return IR{Workers: host.Inspectors, Sizer: sizer, Check: cfg.Check, Exports: cfg.Pipelines[position].Exports}, err
		},
	},
	config.Object: {File: objectFile, Foreign: true, Commands: onlyInspector, Open: always(foreign(readObject)), Keep: copyOutput},
	config.Table:  {File: "out.jsonl", Foreign: true, Commands: onlyInspector, Open: always(foreign(readTable))},
	config.Assembly: {
		File: "out.s", Foreign: true,
		Commands: func(_ *config.Config, p config.Pipeline) []engine.Command {
			return []engine.Command{{Words: assemblerOf(p)}, inspector}
		},
		Open: func(cfg *config.Config, position int, host *engine.Host) (Reader, error) {
			a := assembler{cfg, host, assemblerOf(cfg.Pipelines[position])}
			return foreign(a.read), host.CheckProgram(cfg, fmt.Sprintf("pipelines[%d].assemble", position), a.words)
		},
		Keep: func(ctx context.Context, cfg *config.Config, p config.Pipeline, host *engine.Host, from, to string) error {
			return assembler{cfg, host, assemblerOf(p)}.assemble(ctx, from, to)
		},
	},
}

// inspector is this program, on whose version every count depends.
var inspector = engine.Command{Own: conditions.Inspector}

func onlyInspector(*config.Config, config.Pipeline) []engine.Command {
	return []engine.Command{inspector}
}

func always(r Reader) func(*config.Config, int, *engine.Host) (Reader, error) {
	return func(*config.Config, int, *engine.Host) (Reader, error) { return r, nil }
}

func copyOutput(_ context.Context, _ *config.Config, _ config.Pipeline, _ *engine.Host, from, to string) error {
	data, err := readOutput(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o600)
}
