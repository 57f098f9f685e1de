package worker

import (
	"errors"
	"fmt"

	"github.com/optbench/optbench/ir/amd64"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A backend takes outputs to machine code.
type backend struct {
	lower     *passes.Pipeline
	driver    *passes.Driver
	generator amd64.Generator
	status    *protocol.Status
}

// newBackend returns nil if no code is wanted.
func newBackend(name string, registry *passes.Registry, status *protocol.Status) (*backend, error) {
	switch name {
	case "", "none":
		return nil, nil
	case "amd64":
		lower, err := registry.Parse(protocol.LowerPass)
		b := &backend{lower: lower, driver: passes.NewDriver(registry), status: status}
		b.driver.OptNone = true
		return b, err
	}
	return nil, fmt.Errorf("this worker does not know the code generator %q", name)
}

// generate sizes the outputs of jobs, and destroys them.
func (b *backend) generate(jobs []job) {
	b.status.Switch(protocol.PhaseOther)
	timed(func() {
		for _, j := range jobs {
			b.status.Enter(protocol.PhaseLower, j.pair)
			if j.result.Failure = failure(b.driver.Run(b.lower, j.output)); j.result.Failure == nil {
				b.status.Switch(protocol.PhaseCodegen)
				b.compile(j)
			}
		}
	})
}

func (b *backend) compile(j job) {
	err := guarded(func() error {
		start := threadTime()
		code, err := b.generator.Compile(j.output)
		if ns := threadTime() - start; err == nil {
			j.result.Code = &protocol.Code{Bytes: int64(len(code.Bytes)), Spills: int64(code.Spills), FrameBytes: int64(code.FrameBytes), NS: ns}
		}
		return err
	})
	if unsupported, ok := errors.AsType[*amd64.UnsupportedError](err); ok {
		j.result.NoCode = unsupported.Reason
	} else if err != nil {
		j.result.Failure = &protocol.Failure{Status: protocol.Crash, Pass: protocol.CodegenPass, Message: err.Error()}
		b.generator = amd64.Generator{} // its scratch memory may be half updated
	}
}
