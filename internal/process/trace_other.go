//go:build !linux

package process

import (
	"context"
	"errors"
	"fmt"
)

// Trace fails, since only Linux lets a process follow all that its child starts.
func (c Command) Trace(context.Context, Watcher) (Exit, error) {
	return Exit{}, fmt.Errorf("%w: tracing needs Linux", errors.ErrUnsupported)
}
