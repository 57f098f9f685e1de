package report

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/overview"
	"github.com/optbench/optbench/report/internal/publish"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// indexName is the name of the site's first page.
const indexName = "index.html"

const (
	styleName = "style.css"
	// signature is in the first page and the style sheet, and marks a folder as ours to replace.
	signature = "Written by optbench report"
)

//go:embed site
var siteFiles embed.FS

var templateFuncs = template.FuncMap{
	"clean":    text.Clean,
	"heading":  text.Capital,
	"clip":     text.Clip,
	"lines":    text.Lines,
	"count":    text.Count,
	"plural":   text.Plural,
	"duration": text.Duration,
	"share":    text.Share,
	"change":   text.Change,
	"percent":  compare.Percent,
	"demangle": text.Demangle,
	"name":     text.Name,
	"sha":      text.SHA,
	"describe": overview.Describe,
	"date":     func(t time.Time) string { return t.Format(dateLayout) },
}

// SiteOptions say how to write a site. The zero value writes all of it afresh.
type SiteOptions struct {
	// Reuse copies the comparisons that the site in the folder has already.
	Reuse bool
	// Compare asks for one more comparison. Its Format and Top are not used.
	Compare *CompareOptions
	// Forget drops the comparisons that earlier reports were asked for. Otherwise the latest few stay.
	Forget bool
	// Invocation spells the commands that the first page suggests.
	Invocation Invocation
}

// A site is a report in the making.
type site struct {
	db      *store.Store
	history *history.History
	dir     string
	earlier string // the folder of a site to copy from, if any

	invocation Invocation

	groups      []trendGroup
	requests    []request    // the latest first
	comparisons []comparison // those of the requests first
}

// Write makes dir a static site about the latest run and the trends that lead
// to it, and returns the name of the page to open: the comparison that was asked
// for, or else the first page. The site takes the place of an earlier one in a
// single step, and of anything else in that one's folder. A folder that holds
// files, and no report, is refused.
func Write(ctx context.Context, db *store.Store, dir string, o SiteOptions) (page string, err error) {
	s := &site{db: db, invocation: o.Invocation}
	if page = indexName; o.Compare != nil {
		if page, err = s.request(ctx, *o.Compare); err != nil {
			return "", err
		}
	}
	if s.history, err = history.Load(ctx, db); err != nil {
		return "", err
	}
	if !o.Forget {
		s.keepRequests(dir)
	}
	if o.Reuse {
		s.earlier = dir
	}
	if err = checkReplaceable(dir); err == nil {
		err = publish.Folder(dir, func(draft string) error {
			s.dir = draft
			return cmp.Or(s.write(ctx), ctx.Err())
		})
	}
	if err != nil {
		return "", fmt.Errorf("writing the report to %s: %w", dir, err)
	}
	return page, nil
}

func checkReplaceable(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || len(entries) == 0 {
		return err
	}
	for _, name := range []string{styleName, indexName} {
		if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil && bytes.Contains(content, []byte(signature)) {
			return nil
		}
	}
	return errors.New("the folder holds files that are not a report: move them away, or choose another results folder")
}

func (s *site) write(ctx context.Context) error {
	for _, name := range []string{styleName, "tables.js", "functions.js", "charts.js"} {
		if err := s.writeFile(name, []byte(embedded(name))); err != nil {
			return err
		}
	}
	if err := s.writeRequests(); err != nil {
		return err
	}
	s.groups = s.trendGroups()
	s.planComparisons()
	var jobs []func(context.Context) error // the longest first
	for _, c := range s.comparisons {
		jobs = append(jobs, func(ctx context.Context) error { return s.writeComparison(ctx, c) })
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, job := range append(append(jobs, s.writeIndex, s.writePasses, s.writeTrends), s.trendImages()...) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return job(ctx)
		})
	}
	return group.Wait()
}

// embedded returns a file of the folder site.
func embedded(name string) string {
	content, err := siteFiles.ReadFile("site/" + name)
	if err != nil {
		panic(err)
	}
	return string(content)
}

// parseTemplate reads the template of that name inside a layout. Every page may use the parts.
func parseTemplate(layout, name string) (*template.Template, error) {
	return template.New(layout).Funcs(templateFuncs).ParseFS(siteFiles, "site/"+layout, "site/parts/*.html", "site/"+name)
}

func render[Page any](w io.Writer, layout, name string, page Page) error {
	t, err := parseTemplate(layout, name)
	if err != nil {
		return err
	}
	return t.Execute(w, page)
}

func writePage[Page any](s *site, file, templateName string, page Page) error {
	return s.writeWith(file, func(w io.Writer) error { return render(w, "layout.html", templateName, page) })
}

func (s *site) writeWith(name string, fill func(io.Writer) error) error {
	var content bytes.Buffer
	if err := fill(&content); err != nil {
		return err
	}
	return s.writeFile(name, content.Bytes())
}

func (s *site) writeFile(name string, content []byte) error {
	path := filepath.Join(s.dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}
