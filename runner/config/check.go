package config

import (
	"cmp"
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/optbench/optbench/internal/suggest"
)

// A checker walks a YAML tree beside the Go type that it is to fill. The type
// decides what a scalar means, so a pipeline named 1.10 or no keeps its name.
type checker struct {
	source *source
	places places
	values int
	merges int // how deep in << keys the walk is
}

const maxMergeDepth = 32

// An emptyMapping stands for {} where that differs from no key at all. Viper would drop an empty map.
type emptyMapping struct{}

func (c *checker) errorf(n *yaml.Node, format string, args ...any) error {
	cause := fmt.Errorf(format, args...)
	if strings.Contains(n.Value, noBreakSpace) {
		cause = fmt.Errorf("%w; %s", cause, noBreakAdvice)
	}
	return place{c.source, n.Line, n.Column}.blame(cause)
}

func (c *checker) value(n *yaml.Node, key string, t reflect.Type) (any, error) {
	c.values++
	if c.values > maxValues {
		return nil, c.errorf(n, "with its aliases expanded, the config has more than %d values", maxValues)
	}
	if key != "" {
		c.places[key] = place{c.source, n.Line, n.Column}
	}
	n = cmp.Or(n.Alias, n)
	optional := t.Kind() == reflect.Pointer
	if optional {
		t = t.Elem()
	}
	scalar := n.Kind == yaml.ScalarNode
	switch {
	case n.Kind == yaml.MappingNode && t.Kind() == reflect.String && len(n.Content) == 2 && isNull(n.Content[1]):
		return nil, c.errorf(n, `%s must be a single value; YAML takes braces for a mapping, so write "{%s}" in quotes`, key, n.Content[0].Value)
	case isNull(n):
		return nil, c.errorf(n, "%s has no value; it takes %s", key, describe(t))
	case scalar && isScalar(t):
		return c.scalar(n, key, t)
	case scalar && t.Kind() == reflect.Slice && isScalar(t.Elem()):
		return c.list([]*yaml.Node{n}, key, t.Elem())
	case n.Kind == yaml.SequenceNode && t.Kind() == reflect.Slice:
		return c.list(n.Content, key, t.Elem())
	case n.Kind == yaml.MappingNode && len(fields(t)) > 0 && len(n.Content) == 0 && optional:
		return emptyMapping{}, nil
	case n.Kind == yaml.MappingNode && len(fields(t)) > 0:
		return c.mapping(n, key, t)
	}
	return nil, c.errorf(n, "%s must be %s", cmp.Or(key, "a config"), describe(t))
}

func (c *checker) scalar(n *yaml.Node, key string, t reflect.Type) (any, error) {
	target := reflect.New(t).Interface()
	if custom, ok := target.(encoding.TextUnmarshaler); ok {
		if err := custom.UnmarshalText([]byte(n.Value)); err != nil {
			return nil, c.errorf(n, "%s: %w", key, err)
		}
		return n.Value, nil
	}
	switch t.Kind() {
	case reflect.String:
		return n.Value, nil
	case reflect.Bool:
		if b := false; n.Decode(&b) == nil {
			return b, nil
		}
	default:
		// Always decimal, though YAML 1.1 reads 010 as eight.
		if i, err := strconv.ParseInt(strings.ReplaceAll(n.Value, "_", ""), 10, t.Bits()); err == nil {
			return i, nil
		}
	}
	return nil, c.errorf(n, "%s must be %s, not %q", key, describe(t), n.Value)
}

func (c *checker) list(nodes []*yaml.Node, key string, elem reflect.Type) ([]any, error) {
	list := make([]any, len(nodes))
	for i, n := range nodes {
		var err error
		if list[i], err = c.value(n, fmt.Sprintf("%s[%d]", key, i), elem); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (c *checker) mapping(n *yaml.Node, key string, t reflect.Type) (map[string]any, error) {
	if err := cmp.Or(c.sameIndentation(n), c.splitNumber(n)); err != nil {
		return nil, err
	}
	settings, err := c.merged(n, key, t)
	if err != nil {
		return nil, err
	}
	known, lines := fields(t), map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		name := pair[0].Value
		switch field, ok := known[name]; {
		case isMerge(pair[0]):
		case !ok:
			names := slices.Sorted(maps.Keys(known))
			return nil, c.errorf(pair[0], "unknown key %q%s (%s may have %s)",
				name, suggest.Hint(name, names), cmp.Or(key, "a config"), strings.Join(names, ", "))
		case lines[name] != 0:
			return nil, c.errorf(pair[0], "%s is set twice, first on line %d", name, lines[name])
		default:
			lines[name] = pair[0].Line
			if settings[name], err = c.value(pair[1], join(key, name), field); err != nil {
				return nil, err
			}
		}
	}
	return settings, nil
}

// splitNumber finds a number such as 0,1% inside braces, where YAML takes it for a value and a key.
func (c *checker) splitNumber(n *yaml.Node) error {
	for i := 1; i+2 < len(n.Content); i += 2 {
		whole, fraction := n.Content[i], n.Content[i+1]
		number := whole.Value + "," + fraction.Value
		if isNull(n.Content[i+2]) && decimalComma.MatchString(strings.TrimRight(number, " %hms")) {
			return c.errorf(whole, "%s: %w", n.Content[i-1].Value, commaError(number))
		}
	}
	return nil
}

// merged returns what the << keys of a mapping bring in. Earlier ones win.
func (c *checker) merged(n *yaml.Node, key string, t reflect.Type) (map[string]any, error) {
	var bases []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		if isMerge(pair[0]) && pair[1].Kind == yaml.SequenceNode {
			bases = append(bases, pair[1].Content...)
		} else if isMerge(pair[0]) {
			bases = append(bases, pair[1])
		}
	}
	c.merges++
	if c.merges > maxMergeDepth {
		return nil, c.errorf(n, "<< keys are nested more than %d deep", maxMergeDepth)
	}
	own, settings := c.places[key], map[string]any{}
	for _, base := range slices.Backward(bases) {
		value, err := c.value(base, key, t)
		if err != nil {
			return nil, err
		}
		inherited, _ := value.(map[string]any)
		maps.Copy(settings, inherited)
	}
	c.merges--
	c.places[key] = own
	return settings, nil
}

func isMerge(key *yaml.Node) bool { return key.ShortTag() == "!!merge" }

func join(key, name string) string { return strings.TrimPrefix(key+"."+name, ".") }

// fields returns the keys that a struct takes, with their types.
func fields(t reflect.Type) map[string]reflect.Type {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	types := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			types[name] = field.Type
		}
		if field.Type == reflect.TypeFor[Limits]() {
			for _, name := range metricNames(anyMetric) {
				types[name] = field.Type.Elem()
			}
		}
	}
	return types
}

func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func isScalar(t reflect.Type) bool {
	return isText(t) || (t.Kind() != reflect.Struct && t.Kind() != reflect.Slice)
}

func describe(t reflect.Type) string {
	switch {
	case len(fields(t)) > 0:
		return "a mapping, with keys among " + strings.Join(slices.Sorted(maps.Keys(fields(t))), ", ")
	case isText(t) || t.Kind() == reflect.String:
		return "a single value"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Bool:
		return "true or false"
	}
	return "a whole number"
}
