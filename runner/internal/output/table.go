package output

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/internal/suggest"
	"github.com/optbench/optbench/internal/textfile"
)

// The limits of a table. With them no total overflows, and no report drowns in charts.
const (
	mostTableMetrics = 200
	largestValue     = 1e15
)

var tableKeys = []string{"function", string(metric.Instructions), string(metric.CodeBytes), "listing", "metrics"}

// readTable reads a JSON object on each line.
func readTable(_ context.Context, path string) (found parts, err error) {
	data, err := readOutput(path)
	if err != nil {
		return parts{}, err
	}
	if data, err = textfile.Decode(data); err != nil {
		return parts{}, &InvalidError{err}
	}
	lines, keys := map[string]int{}, map[metric.Key]bool{}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		f, err := parseRow(line)
		for key := range f.values {
			keys[key] = true
		}
		switch {
		case err != nil:
		case lines[f.name] != 0:
			err = fmt.Errorf("the function %q is on line %d too; give each its own name", f.name, lines[f.name])
		case len(keys) > mostTableMetrics:
			err = fmt.Errorf("a table has at most %d metrics", mostTableMetrics)
		}
		if err != nil {
			return parts{}, &InvalidError{fmt.Errorf("line %d of the table: %w", number, err)}
		}
		lines[f.name], found.functions = number, append(found.functions, f)
	}
	return found, nil
}

func parseRow(line []byte) (f function, err error) {
	if !utf8.Valid(line) { // which would be read as another name
		return f, errors.New("it is not UTF-8")
	}
	fields, err := parseObject(line)
	if err != nil {
		return f, err
	}
	f.values = metric.Values{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value := fields[key]
		switch key {
		case "function":
			f.name, err = parseString(value)
		case "listing":
			var listing string
			listing, err = parseString(value)
			f.listing = []byte(listing)
		case "metrics":
			err = f.addMetrics(value)
		case string(metric.Instructions), string(metric.CodeBytes):
			err = f.add(metric.Key(key), value)
		default:
			return f, fmt.Errorf("unknown key %q%s (a compiler's own counts go under \"metrics\")", key, suggest.Hint(key, tableKeys))
		}
		if err != nil {
			return f, fmt.Errorf("%s: %w", key, err)
		}
	}
	if f.name == "" {
		return f, errors.New(`it needs "function", with a name`)
	}
	return f, nil
}

// parseObject leaves out what is null. Unlike [json.Unmarshal], it refuses a key that comes twice.
func parseObject(text []byte) (map[string]json.RawMessage, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, fmt.Errorf("expected one JSON object, and found %s", excerpt(text))
	}
	fields := map[string]json.RawMessage{}
	for decoder.More() {
		token, err := decoder.Token()
		var value json.RawMessage
		if err == nil {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return nil, syntaxError(err)
		}
		key, _ := token.(string) // or else there was an error
		if fields[key] != nil {
			return nil, fmt.Errorf("the key %q comes twice", key)
		}
		fields[key] = value
	}
	if _, err := decoder.Token(); err != nil {
		return nil, syntaxError(err)
	}
	if rest := bytes.TrimSpace(text[decoder.InputOffset():]); len(rest) > 0 {
		return nil, fmt.Errorf("the object is followed by %s; a line has one, and no comma", excerpt(rest))
	}
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return fields, nil
}

func syntaxError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the object does not end on this line")
	}
	return err
}

func excerpt(text []byte) string { return fmt.Sprintf("%.60q", bytes.TrimSpace(text)) }

func parseString(value json.RawMessage) (text string, err error) {
	if json.Unmarshal(value, &text) != nil {
		return "", fmt.Errorf("expected a string, and found %s", excerpt(value))
	}
	if strings.ContainsRune(text, 0) {
		return "", errors.New("it holds a NUL")
	}
	return text, nil
}

func (f *function) addMetrics(value json.RawMessage) error {
	fields, err := parseObject(value)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if err := metric.Key(name).CheckReportable(); err != nil {
			return err
		}
		if err := f.add(metric.Key(name), fields[name]); err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
	}
	return nil
}

// add takes 3.0 and 1e3 too, as languages with one type of number write them.
func (f *function) add(key metric.Key, value json.RawMessage) error {
	if _, given := f.values[key]; given {
		return errors.New("it is given twice")
	}
	number, err := strconv.ParseFloat(string(value), 64)
	if err != nil || number < 0 || number > largestValue || number != math.Trunc(number) {
		return fmt.Errorf("expected a whole number from 0 to %g, and found %s", largestValue, excerpt(value))
	}
	f.values[key] = int64(number)
	return nil
}
