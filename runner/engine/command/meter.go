package command

import (
	"context"
	"fmt"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
)

// Meters makes it an [engine.Metered].
func (e *Engine) Meters(key metric.Key) bool {
	_, read := costs(scratch.Result{})[key]
	return read
}

// NewMeter is part of [engine.Metered].
func (e *Engine) NewMeter(key metric.Key, _ []string) engine.Meter { return meter{e, key} }

type meter struct {
	engine *Engine
	key    metric.Key
}

func (meter) Close() {}

func (m meter) Read(ctx context.Context, work engine.Work) ([]int64, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	timeout := engine.SharingPatience * time.Duration(m.engine.Config.Timeout)
	// The command must inherit the processor to which this goroutine may be pinned.
	starter := &scratch.Starter{Dir: m.engine.Host.Root, Env: m.engine.Host.Env}
	defer starter.Stop()
	ended, err := m.engine.invoke(ctx, starter, folder, work.Module, protocol.Exec{}, timeout)
	if err == nil && ended.Failure != "" {
		err = fmt.Errorf("%w: %s", engine.ErrFailed, ended.Message())
	}
	return []int64{costs(ended)[m.key]}, err
}
