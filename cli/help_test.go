package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

func TestEachCommandHasAGroupAndAnExampleThatParses(t *testing.T) {
	for _, cmd := range new(app).root().Commands() {
		shown := false
		for line := range strings.Lines(cmd.Example) {
			_, rest, found := strings.Cut(line, "optbench ")
			if !found || strings.HasPrefix(line, "  #") {
				continue
			}
			words, err := shellquote.Split(rest)
			if err != nil {
				t.Fatalf("%s: %v", line, err)
			}
			if at := slices.Index(words, ">"); at >= 0 {
				words = words[:at]
			}
			used, args, err := new(app).root().Find(words)
			if err == nil {
				err = used.ParseFlags(args)
			}
			if err == nil {
				err = used.ValidateArgs(used.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s%v", line, err)
			}
			shown = shown || used.Name() == cmd.Name()
		}
		if !shown || cmd.GroupID == "" {
			t.Errorf("%s lacks an example or a group", cmd.Name())
		}
	}
}
