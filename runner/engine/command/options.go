package command

import (
	"slices"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/scratch"
)

// WithOptions returns a started engine's like, whose command ends in further words.
// There they reach a compiler through a script that passes its arguments on, and displace none of the script's own.
func (e *Engine) WithOptions(options ...string) *Engine {
	extended := New(e.config, e.position)
	extended.host, extended.reader = e.host, e.reader
	extended.pipeline.Command = slices.Concat(e.pipeline.Command, options)
	return extended
}

// WithPatience is like [Engine.WithOptions], but gives the command so many times its timeout.
func (e *Engine) WithPatience(factor int) *Engine {
	patient := e.WithOptions()
	patient.config = new(*e.config)
	patient.config.Timeout *= config.Duration(factor)
	return patient
}

// Words returns the command as it is in the checkout at root, with {in} and {out} left.
func (e *Engine) Words(root string) []string {
	return config.Expand(e.pipeline.Command, e.config.Places(root)...)
}

// Host returns that of a started engine.
func (e *Engine) Host() *engine.Host { return e.host }

// OutputPath returns the file that [Engine.Invoke] has the command write.
func (e *Engine) OutputPath(folder scratch.Folder) string { return folder.Path(e.format.File) }
