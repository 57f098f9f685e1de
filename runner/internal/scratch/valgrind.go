package scratch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// Profile runs a command under a tool of valgrind, with a timeout that is stretched for it.
// It returns what the command and all its children executed.
func (s *Starter) Profile(ctx context.Context, folder Folder, timeout time.Duration, tool counter.Tool, e protocol.Exec) (*counter.Profile, error) {
	dir := folder.dir.Path()
	e.Words, e.Env = slices.Concat(tool.Words(dir), e.Words), slices.Concat(e.Env, counter.Steady)
	ended, err := s.Run(ctx, folder, counter.Patience*timeout, e)
	if err != nil {
		return nil, err
	}
	if ended.Failure != "" {
		return nil, fmt.Errorf("under valgrind: %s", strings.TrimSpace(ended.Message()+" "+folder.Hide(counter.Complaint(dir))))
	}
	profiles, err := counter.ReadProfiles(dir)
	if err != nil {
		return nil, err
	}
	return profiles.Of(""), nil
}
