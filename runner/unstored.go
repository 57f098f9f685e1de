package runner

import (
	"context"
	"sync"

	"github.com/optbench/optbench/store"
)

// verdicts is the [engine.Verdicts] of work that is not stored.
type verdicts struct {
	mu    sync.Mutex
	known map[store.CheckKey]store.CachedCheck
}

func (v *verdicts) CachedChecks(_ context.Context, keys []store.CheckKey) ([]store.CachedCheck, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	checks := make([]store.CachedCheck, len(keys))
	for i, key := range keys {
		checks[i] = v.known[key]
	}
	return checks, nil
}

func (v *verdicts) keep(checks []store.CachedCheck) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, c := range checks {
		v.known[c.CheckKey] = c
	}
}
