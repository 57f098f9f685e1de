package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/metric"
)

// packedValues are values on their way into a column named metrics.
type packedValues struct {
	keys    string // as in the table metric_list
	numbers string // each after a space
}

// A valuePacker remembers its last list of keys, which nearly all results repeat.
type valuePacker struct {
	keys []metric.Key
	text string
	buf  []byte
}

// pack leaves out one key, which has a column of its own, unless that is "".
func (p *valuePacker) pack(values metric.Values, except metric.Key) packedValues {
	count := len(values)
	if _, has := values[except]; has {
		count--
	}
	if p.text == "" || count != len(p.keys) || !p.spell(values) {
		p.keys = slices.DeleteFunc(metric.SortedKeys(values), func(key metric.Key) bool { return key == except })
		text, _ := json.Marshal(append([]metric.Key{}, p.keys...)) // strings always encode
		p.text = string(text)
		p.spell(values)
	}
	return packedValues{p.text, string(p.buf)}
}

// spell reports whether the values have all of the packer's keys.
func (p *valuePacker) spell(values metric.Values) bool {
	p.buf = p.buf[:0]
	for _, key := range p.keys {
		value, has := values[key]
		if !has {
			return false
		}
		p.buf = strconv.AppendInt(append(p.buf, ' '), value, 10)
	}
	return true
}

// listIDs holds, within one transaction, the id of each list of keys.
type listIDs map[string]string

// column returns the text to store.
func (ids listIDs) column(ctx context.Context, tx *sql.Tx, values packedValues) (string, error) {
	id, known := ids[values.keys]
	if !known {
		err := tx.QueryRowContext(context.WithoutCancel(ctx),
			`INSERT INTO metric_list (keys) VALUES (?) ON CONFLICT DO UPDATE SET keys = keys RETURNING id`, values.keys).Scan(&id)
		if err != nil {
			return "", err
		}
		ids[values.keys] = id
	}
	return id + values.numbers, nil
}

// keysOf returns a stored list, which never changes.
func (s *Store) keysOf(id string) ([]metric.Key, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if keys, known := s.lists[id]; known {
		return keys, nil
	}
	var text []byte
	var keys []metric.Key
	if err := s.db.QueryRow(`SELECT keys FROM metric_list WHERE id = ?`, id).Scan(&text); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &keys); err != nil {
		return nil, err
	}
	if s.lists == nil {
		s.lists = map[string][]metric.Key{}
	}
	s.lists[id] = keys
	return keys, nil
}

// A valuesColumn scans a column named metrics into a new map.
type valuesColumn struct {
	store *Store
	into  *metric.Values
}

var errDamagedValues = errors.New("the metrics of a result are damaged")

func (c valuesColumn) Scan(column any) error {
	text, _ := column.(string)
	id, numbers, _ := strings.Cut(text, " ")
	keys, err := c.store.keysOf(id)
	if err != nil {
		return errors.Join(errDamagedValues, err)
	}
	values := make(metric.Values, len(keys)+1)
	for _, key := range keys {
		var number string
		number, numbers, _ = strings.Cut(numbers, " ")
		if values[key], err = strconv.ParseInt(number, 10, 64); err != nil {
			return errDamagedValues
		}
	}
	*c.into = values
	return nil
}

// A timeColumn adds the compile time of a sample to values that have been scanned.
type timeColumn struct{ into *metric.Values }

func (c timeColumn) Scan(column any) error {
	if ns, timed := column.(int64); timed {
		(*c.into)[metric.CompileTime] = ns
	}
	return nil
}

// nullable returns a value for a column that is NULL where it is absent.
func nullable(values metric.Values, key metric.Key) sql.NullInt64 {
	value, has := values[key]
	return sql.NullInt64{Int64: value, Valid: has}
}
