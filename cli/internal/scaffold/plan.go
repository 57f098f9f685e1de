package scaffold

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/atomicfile"
)

// A Plan is the edits that set a folder up, and what to tell the user of them.
type Plan struct {
	Found   string // a sentence on what the folder holds
	Notes   []string
	Compare string // two pipelines to compare, if there is nothing to gate
	Branch  string // the one to gate against

	dir   string
	edits []edit
}

// An edit makes a file, or adds to one.
type edit struct {
	path string  // from the folder
	text string  // all of the file
	old  *string // what it holds now, all of which text keeps; nil if it must be new
}

// addition returns the edit that makes a file, or adds to it if it is there. grow gets its text.
func (p *project) addition(name string, grow func(old string) (string, error)) (edit, error) {
	e := edit{path: name}
	data, err := os.ReadFile(p.path(name))
	old := string(data)
	if err == nil {
		e.old = &old
	} else if p.has(name) {
		return e, err
	}
	e.text, err = grow(old)
	return e, err
}

// appendLines adds lines to a text, with the line ends that it has.
func appendLines(text string, lines []string) string {
	end := "\n"
	if strings.Contains(text, "\r\n") {
		end = "\r\n"
	}
	if len(lines) > 0 && text != "" && !strings.HasSuffix(text, "\n") {
		text += end
	}
	for _, line := range lines {
		text += line + end
	}
	return text
}

func existsError(path string) error {
	return fmt.Errorf("%s exists already, and was left as it is", path)
}

// check drops the edits that change nothing, and refuses one that would overwrite a file.
func (p *Plan) check() error {
	p.edits = slices.DeleteFunc(p.edits, func(e edit) bool { return e.old != nil && *e.old == e.text })
	for _, e := range p.edits {
		if path := filepath.Join(p.dir, e.path); e.old == nil && exists(path) {
			return existsError(path)
		}
	}
	return nil
}

// Files returns those that the plan makes, and those that it adds to, from the folder.
func (p *Plan) Files() (made, grown []string) {
	for _, e := range p.edits {
		if e.old == nil {
			made = append(made, e.path)
		} else {
			grown = append(grown, e.path)
		}
	}
	return made, grown
}

// Apply makes the edits. If one fails, it takes back those before it, so that init can be run again.
func (p *Plan) Apply() error {
	for i, e := range p.edits {
		err := e.apply(filepath.Join(p.dir, e.path))
		if err == nil {
			continue
		}
		for _, done := range p.edits[:i] {
			err = errors.Join(err, done.undo(filepath.Join(p.dir, done.path)))
		}
		return err
	}
	return nil
}

func (e edit) apply(path string) error {
	if e.old != nil {
		return rewrite(path, e.text)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(e.text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func (e edit) undo(path string) error {
	if e.old != nil {
		return rewrite(path, *e.old)
	}
	return os.Remove(path)
}

// rewrite replaces the text of a file in one step. A link to it stays a link.
func rewrite(path, text string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(target, []byte(text))
}
