package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/optbench/optbench/internal/suggest"
)

const (
	envPrefix  = "OPTBENCH_"
	testPrefix = "OPTBENCH_TEST_" // for this project's tests
)

// A setting is a key that a variable can override.
type setting struct {
	key string
	t   reflect.Type
}

// variables adds the settings under key, by the names of their variables.
func variables(into map[string]setting, key string, t reflect.Type) map[string]setting {
	for name, field := range fields(t) {
		path := join(key, name)
		into[envPrefix+strings.ToUpper(strings.ReplaceAll(path, ".", "_"))] = setting{path, field}
		variables(into, path, field)
	}
	return into
}

// override applies the environment to the settings of the file. A variable replaces its key whole.
func (c *Config) override(settings map[string]any, environ []string) error {
	known := variables(map[string]setting{}, "", reflect.TypeFor[Config]())
	values := map[string]string{}
	for _, entry := range environ {
		name, text, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, envPrefix) && !strings.HasPrefix(name, testPrefix) && text != "" {
			values[name] = text
		}
	}
	// In this order OPTBENCH_GATE comes before OPTBENCH_GATE_ROUNDS, which then adds to it.
	for _, name := range slices.Sorted(maps.Keys(values)) {
		s, ok := known[name]
		if !ok {
			// No error, since a CI job may well have its own OPTBENCH_VERSION.
			c.Warnings = append(c.Warnings, name+" sets no config key, and is ignored"+variableHint(name, slices.Sorted(maps.Keys(known))))
			continue
		}
		value, err := c.readVariable(name, values[name], s)
		if err != nil {
			return err
		}
		replace(settings, s.key, value)
	}
	return nil
}

// replace sets a key such as "gate.rounds" in nested maps.
func replace(settings map[string]any, key string, value any) {
	name, rest, nested := strings.Cut(key, ".")
	if !nested {
		settings[name] = value
		return
	}
	inner, isMap := settings[name].(map[string]any)
	if !isMap {
		inner = map[string]any{}
		settings[name] = inner
	}
	replace(inner, rest, value)
}

func (c *Config) readVariable(name, text string, s setting) (any, error) {
	maps.DeleteFunc(c.places, func(key string, _ place) bool {
		return strings.HasPrefix(key, s.key+".") || strings.HasPrefix(key, s.key+"[")
	})
	if s.t.Kind() != reflect.String {
		return c.places.read(name, []byte(text), s.key, s.t)
	}
	// A path needs no quotes, whatever is in it.
	literal := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	return (&checker{source: &source{name: name}, places: c.places}).value(literal, s.key, s.t)
}

// variableHint compares names without their prefix, which would make any two look alike.
func variableHint(name string, known []string) string {
	var keys []string
	for _, variable := range known {
		keys = append(keys, strings.TrimPrefix(variable, envPrefix))
	}
	nearest := suggest.Nearest(strings.TrimPrefix(name, envPrefix), keys)
	if nearest == "" {
		return ""
	}
	return "; did you mean " + envPrefix + nearest + "?"
}
