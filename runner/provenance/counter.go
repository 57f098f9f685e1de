package provenance

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
)

// ChooseCounter says what is to count instructions on this machine.
// The error says why nothing does, if the config asks for counts.
func ChooseCounter(ctx context.Context, cfg *config.Config) (conditions.Counter, error) {
	all := metric.Keys(func(m metric.Metric) bool { return m.Counted })
	wanted := all
	if cfg.Count == config.CountAuto || cfg.Count == config.CountNone {
		wanted = cfg.Gate.LimitedCounts()
	}
	lack := errors.New("the config has `count: none`")
	if cfg.Count == config.CountAuto || cfg.Count == config.CountHardware {
		if lack = counter.CheckHardware(); lack == nil {
			return conditions.Counter{Meter: counter.Retired.Name, Metrics: all}, nil
		}
	}
	switch {
	case len(wanted) == 0:
		return conditions.Counter{}, nil
	case !cfg.MayUseValgrind():
		return conditions.Counter{}, lack
	}
	version, err := counter.ValgrindVersion(ctx)
	if err != nil && cfg.Count == config.CountAuto {
		return conditions.Counter{}, fmt.Errorf("this machine has no hardware counter (%w), and no valgrind (%w)", lack, err)
	} else if err != nil {
		return conditions.Counter{}, err
	}
	return conditions.Counter{Meter: conditions.Valgrind, Version: version, Metrics: wanted, Budget: time.Duration(cfg.CountBudget)}, nil
}
