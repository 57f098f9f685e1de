package collect

import (
	"strings"
	"testing"

	"github.com/optbench/optbench/cli/internal/collect/invocation"
)

func TestNames(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for _, test := range []struct{ name, root, dir, sources, want string }{
		{"among the sources", "", "/w/p", "/w/p/src/a.c /w/p/src/b.c", "src/a.c src/b.c"},
		{"in a part of them", "", "/w/p/src", "/w/p/src/a.c /w/p/lib/a.c", "src/a.c lib/a.c"},
		{"apart", "", "/tmp/out", "/w/p/x/a.c /w/p/y/a.c /tmp/out/gen.c", "x/a.c y/a.c build/gen.c"},
		{"outlier", "", "/home/me/p", "/home/me/p/a.c /home/me/p/b.c /home/me/sdk/a.c /usr/src/a.c", "a.c b.c external/a.c external/a.c~2"},
		{"given", "/w", "/w/p", "/w/p/a.c", "p/a.c"},
		{"case", "", "/w", "/w/a.c /w/A.c", "a.c~2 A.c"},
		{"odd bytes", "", "/w", "/w/\xff.c /w/\x01.c", "_.c~2 _.c"},
		{"top", "", "/", "/a.c", "a.c"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var all []invocation.Invocation
			for source := range strings.FieldsSeq(test.sources) {
				all = append(all, invocation.Invocation{Dir: test.dir, Source: source})
			}
			project, err := findProject(all, test.root)
			if err != nil {
				t.Fatal(err)
			}
			var stems []string
			for _, u := range plan(all, project, nil) {
				stems = append(stems, u.stem)
			}
			if got := strings.Join(stems, " "); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestRewriteTakesWholePaths(t *testing.T) {
	all := places{}.with("/src/out", "build").with("/src", "")
	got := all.rewrite(`/src/a.c:1: "/src/out/gen.h" /src /src2/b.c lib/src/c.c -DX=/src/out`)
	if want := `a.c:1: "build/gen.h" . /src2/b.c lib/src/c.c -DX=build`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
