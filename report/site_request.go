package report

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/store"
)

const (
	requestsName = "requested.json" // in which a site tells the next what it was asked for
	keptRequests = 10
)

// A request is a comparison that a user asked for. It names runs by UID, since an id may stand for another in a new database.
type request struct {
	Base         string `json:"base"`
	Head         string `json:"head"`
	BasePipeline string `json:"base_pipeline,omitempty"`
	HeadPipeline string `json:"head_pipeline,omitempty"`
	ByName       bool   `json:"by_name,omitempty"`
}

// request plans the comparison that a user asks for, and returns its name.
func (s *site) request(ctx context.Context, o CompareOptions) (string, error) {
	base, head, err := chooseRuns(ctx, s.db, o)
	if err != nil {
		return "", err
	}
	return s.planRequest(request{base.UID, head.UID, o.BasePipeline, o.HeadPipeline, o.ByName}, base, head), nil
}

func (s *site) planRequest(r request, base, head store.Run) (name string) {
	options := compare.Options{BasePipeline: r.BasePipeline, HeadPipeline: r.HeadPipeline, ByName: r.ByName}
	c := comparison{Name: comparisonName(base.ID, head.ID), Base: base, Head: head, options: options, limits: ample}
	if !c.plain() {
		variant := xxhash.Sum64String(fmt.Sprintf("%q %q %t", r.BasePipeline, r.HeadPipeline, r.ByName))
		c.Name = fmt.Sprintf("%s-%08x.html", c.Folder(), uint32(variant))
	}
	s.requests = append(s.requests, r)
	s.comparisons = append(s.comparisons, c)
	return c.Name
}

// keepRequests plans the latest requests of the site in dir again, unless a run of theirs was pruned.
func (s *site) keepRequests(dir string) {
	var earlier []request
	content, err := os.ReadFile(filepath.Join(dir, requestsName))
	if err != nil || json.Unmarshal(content, &earlier) != nil {
		return // a list that is lost or damaged must not stop a report
	}
	find := func(uid, pipeline string) *history.Run {
		for _, run := range s.history.Runs {
			if run.UID == uid && !run.Pruned && run.Pipeline(pipeline).Name == pipeline {
				return run
			}
		}
		return nil
	}
	for _, r := range earlier {
		base, head := find(r.Base, r.BasePipeline), find(r.Head, r.HeadPipeline)
		if base != nil && head != nil && len(s.requests) < keptRequests && !slices.Contains(s.requests, r) {
			s.planRequest(r, base.Run, head.Run)
		}
	}
}

func (s *site) writeRequests() error {
	if len(s.requests) == 0 {
		return nil
	}
	content, err := json.Marshal(s.requests)
	if err != nil {
		return err
	}
	return s.writeFile(requestsName, content)
}
