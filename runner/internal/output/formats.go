package output

import (
	"fmt"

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
}

// Formats is the table. To add one, add its reader, its row and its name in package config.
var Formats = map[config.Output]Format{
	config.IR: {
		File: "out.ll",
		Commands: func(cfg *config.Config, _ config.Pipeline) []engine.Command {
			return append(SizerCommands(cfg), inspector)
		},
		Open: func(cfg *config.Config, position int, host *engine.Host) (Reader, error) {
			sizer, err := NewSizer(cfg, host)
			return IR{Host: host, Sizer: sizer, Check: cfg.Check, Exports: cfg.Pipelines[position].Exports}, err
		},
	},
	config.Object: {File: objectFile, Foreign: true, Commands: onlyInspector, Open: always(foreign(readObject))},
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
