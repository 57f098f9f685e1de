package command

import (
	"slices"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/scratch"
)

// WithOptions returns a started engine's like, whose command ends in further words.
// There they reach a compiler through a script that passes its arguments on, and displace none of the script's own.
func (e *Engine) WithOptions(options ...string) *Engine {
	extended := New(e.Config, e.position)
	extended.Host, extended.Reader, extended.Inspector = e.Host, e.Reader, e.Inspector
	extended.Written.Command = slices.Concat(e.Written.Command, options)
	return extended
}

// WithPatience is like [Engine.WithOptions], but gives the command so many times its timeout.
func (e *Engine) WithPatience(factor int) *Engine {
	patient := e.WithOptions()
	patient.Config = new(*e.Config)
	patient.Config.Timeout *= config.Duration(factor)
	return patient
}

// Words returns the command as it is in the checkout at root, with {in} and {out} left.
func (e *Engine) Words(root string) []string {
	return config.Expand(e.Written.Command, e.Config.Places(root)...)
}

// OutputPath returns the file that [Engine.Invoke] has the command write.
func (e *Engine) OutputPath(folder scratch.Folder) string { return folder.Path(e.format.File) }
