package invocation

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unicode/utf8"

	"github.com/optbench/optbench/internal/textfile"
)

const databaseName = "compile_commands.json"

// ReadDatabase returns what a compilation database lists. path is that file, or the folder that holds it.
func ReadDatabase(path string) ([]Invocation, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, databaseName)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// A database is often linked into the sources, and means the folder that it really lies in.
	db := database{path: path, dir: filepath.Dir(RealDir(here, path)), text: text}
	if err := db.checkSyntax(); err != nil {
		return nil, err
	}
	return db.invocations()
}

type database struct {
	path, dir string
	text      []byte
}

// errorAt gives an error the place of a byte of the text.
func (db database) errorAt(offset int, err error) error {
	before := db.text[:max(0, offset)]
	line := 1 + bytes.Count(before, []byte("\n"))
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Errorf("%s:%d:%d: %w", db.path, line, column, err)
}

// skipBlanks returns the offset of the next value.
func (db database) skipBlanks(offset int) int {
	return len(db.text) - len(bytes.TrimLeft(db.text[offset:], ", \t\r\n"))
}

func (db database) checkSyntax() error {
	if offset := bytes.IndexByte(db.text, 0); offset >= 0 {
		return db.errorAt(offset, errors.New("this line has "+textfile.NULAdvice))
	}
	// The decoder would replace such bytes, and so change a path or a macro without a word.
	for offset := 0; offset < len(db.text); {
		r, size := utf8.DecodeRune(db.text[offset:])
		if r == utf8.RuneError && size == 1 {
			return db.errorAt(offset, errors.New("this is not UTF-8; save the file as UTF-8"))
		}
		offset += size
	}
	err := json.Unmarshal(db.text, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return db.errorAt(int(syntax.Offset)-1, fmt.Errorf("this is not JSON: %w", err))
	}
	return err
}

func (db database) invocations() ([]Invocation, error) {
	decoder := json.NewDecoder(bytes.NewReader(db.text))
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return nil, db.errorAt(db.skipBlanks(0), errors.New("a compilation database is an array of objects"))
	}
	var all []Invocation
	for number := 1; decoder.More(); number++ {
		start := db.skipBlanks(int(decoder.InputOffset()))
		found, err := db.next(decoder)
		if err != nil {
			return nil, db.errorAt(start, fmt.Errorf("entry %d: %w", number, err))
		}
		all = append(all, found...)
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s lists no command that compiles a source", db.path)
	}
	return all, nil
}

func (db database) next(decoder *json.Decoder) ([]Invocation, error) {
	var e entry
	err := decoder.Decode(&e)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		switch mismatch.Field {
		case "":
			return nil, errors.New("it must be an object")
		case "arguments":
			return nil, errors.New(`"arguments" must be an array of strings`)
		}
		return nil, fmt.Errorf("%q must be a string", mismatch.Field)
	}
	if err != nil {
		return nil, err
	}
	return e.invocations(db.dir)
}
