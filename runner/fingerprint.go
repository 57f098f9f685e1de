package runner

import (
	"context"
	"fmt"

	"github.com/cespare/xxhash/v2"
)

// Fingerprint digests the code, the config and the corpus of the session. What
// was measured under another fingerprint cannot be part of the same run.
func (o *Session) Fingerprint(ctx context.Context) (uint64, error) {
	run, err := o.s.describe()
	if err == nil {
		err = o.s.identify(ctx, &run)
	}
	return xxhash.Sum64String(fmt.Sprintln(run.Config, run.Commit.SHA, run.Sources, run.Programs, run.Toolchain, run.Workloads)), err
}
