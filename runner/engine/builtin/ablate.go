package builtin

import (
	"regexp"
	"strings"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/store"
)

// Without makes it an [engine.Ablater].
func (e *Engine) Without(p store.Pipeline, pass string) config.Pipeline {
	return config.Pipeline{Passes: []string{without(p.Definition, pass)}}
}

var definitionToken = regexp.MustCompile(`fixpoint\(|\)|[^,()<]+(<[^>]*>)?`)

// without removes every mention of a pass from a definition, and any fixpoint that is then empty.
func without(definition, pass string) string {
	const open = "fixpoint("
	var kept []string
	for _, token := range definitionToken.FindAllString(definition, -1) {
		name, _, _ := strings.Cut(token, "<")
		if token == ")" && kept[len(kept)-1] == open {
			kept = kept[:len(kept)-1]
		} else if name != pass {
			kept = append(kept, token)
		}
	}
	if len(kept) == 0 {
		return "O0"
	}
	return strings.NewReplacer("(,", "(", ",)", ")").Replace(strings.Join(kept, ","))
}
