package report

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/overview"
	"github.com/optbench/optbench/report/internal/publish"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// IndexName is the name of the site's first page.
const IndexName = "index.html"

const (
	styleName = "style.css"
	// signature is in the first page and the style sheet, and marks a folder as ours to replace.
	signature = "Written by optbench report"
)

//go:embed site
var siteFiles embed.FS

var templateFuncs = template.FuncMap{
	"clean":    text.Clean,
	"clip":     text.Clip,
	"lines":    text.Lines,
	"count":    text.Count,
	"plural":   text.Plural,
	"duration": text.Duration,
	"share":    text.Share,
	"describe": overview.Describe,
	"date":     func(t time.Time) string { return t.Format(dateLayout) },
}

// A site is a report in the making.
type site struct {
	db      *store.Store
	history *history.History
	dir     string
}

// Write makes dir a static site about the latest run and the trends that lead
// to it. The site takes the place of an earlier one in a single step, and of
// anything else in that one's folder. A folder that holds files, and no report,
// is refused.
func Write(ctx context.Context, db *store.Store, dir string) error {
	h, err := history.Load(ctx, db)
	if err != nil {
		return err
	}
	if err = checkReplaceable(dir); err == nil {
		err = publish.Folder(dir, func(draft string) error { return (&site{db, h, draft}).write(ctx) })
	}
	if err != nil {
		return fmt.Errorf("writing the report to %s: %w", dir, err)
	}
	return nil
}

func checkReplaceable(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || len(entries) == 0 {
		return err
	}
	for _, name := range []string{styleName, IndexName} {
		if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil && bytes.Contains(content, []byte(signature)) {
			return nil
		}
	}
	return errors.New("the folder holds files that are not a report: move them away, or choose another results folder")
}

func (s *site) write(ctx context.Context) error {
	style, err := siteFiles.ReadFile("site/" + styleName)
	if err != nil {
		return err
	}
	if err := s.writeFile(styleName, style); err != nil {
		return err
	}
	index, err := s.index(ctx)
	if err != nil {
		return err
	}
	if err := writePage(s, IndexName, index); err != nil {
		return err
	}
	return ctx.Err()
}

// writePage renders the template of that name inside the layout. Every page may use the parts.
func writePage[Page any](s *site, name string, page Page) error {
	t, err := template.New("layout.html").Funcs(templateFuncs).ParseFS(siteFiles, "site/layout.html", "site/parts/*.html", "site/"+name)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := t.Execute(&html, page); err != nil {
		return err
	}
	return s.writeFile(name, html.Bytes())
}

func (s *site) writeFile(name string, content []byte) error {
	path := filepath.Join(s.dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o666)
}
