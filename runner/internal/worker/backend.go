package worker

import (
	"fmt"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A backend takes outputs to machine code.
type backend struct{}

// newBackend returns nil if no code is wanted.
func newBackend(name string, _ *passes.Registry, _ *protocol.Status) (*backend, error) {
	switch name {
	case "", "none":
		return nil, nil
	case "amd64":
		return new(backend), nil
	}
	return nil, fmt.Errorf("this worker does not know the code generator %q", name)
}

func (b *backend) generate(jobs []job) {
	for _, j := range jobs {
		j.result.NoCode = "this build has no code generator"
	}
}
