package provenance

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
)

// identify watches a command, in a folder outside git, after a script has run in $OUT, which lies beside that.
func identify(t *testing.T, script string, words ...string) (w *Watch, out string) {
	t.Helper()
	root, out := t.TempDir(), filepath.Join(t.TempDir(), "my tools")
	t.Setenv("OUT", out)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(root))
	shell(t, `mkdir "$OUT"; cd "$OUT"; `+script)
	words = config.Expand(words, "{tools}", out)
	w, err := Begin(t.Context(), Options{Dir: root, Config: new(config.Config), Commands: []engine.Command{{Words: words}}})
	if err := errors.Join(err, w.Identify(t.Context(), "", nil)); err != nil {
		t.Fatal(err)
	}
	return w, out
}

func shell(t *testing.T, script string) { testenv.Run(t, nil, "sh", "-ec", script) }

func isStale(w *Watch) bool {
	stored := conditions.Record{Provenance: w.Provenance()}
	return stored.Difference(&conditions.Record{Provenance: Refresh(stored.Provenance, w.Root, nil)}, conditions.ToReuse...) != ""
}

func TestAnyFileThatACommandLeadsToIsDigested(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		words  []string
		edited string
	}{
		"a script":           {"echo cat >a.sh", []string{"sh", "{tools}/a.sh"}, "a.sh"},
		"an option's value":  {"touch p.so", []string{"true", "-load={tools}/p.so"}, "p.so"},
		"a joined option":    {"mkdir inc; touch inc/a.h", []string{"true", "-I{tools}/inc"}, "inc/a.h"},
		"a response file":    {"touch flags", []string{"true", "@{tools}/flags"}, "flags"},
		"a line for a shell": {"touch list", []string{"sh", "-c", `cat "$OUT/list"`}, "list"},
		"a script's script":  {`echo '. "${OUT}/b.sh"' >a.sh; echo 'cat "$OUT/list"' >b.sh; touch list`, []string{"sh", "{tools}/a.sh"}, "list"},
		"a neighbour":        {`echo 'cat "$(dirname "$0")"/list' >a.sh; touch list`, []string{"sh", "{tools}/a.sh"}, "list"},
		"an import":          {"echo 'import rules' >a.py; touch rules.py", []string{"true", "{tools}/a.py"}, "rules.py"},
		"a glob":             {"mkdir d", []string{"sh", "-c", `cat "$OUT"/d/*.txt`}, "d/new.txt"},
		"one that is absent": {"true", []string{"sh", "-c", `test -e "$OUT/fast"`}, "fast"},
		"a link":             {"touch real; ln -s real link", []string{"true", "{tools}/link"}, "real"},
	} {
		t.Run(name, func(t *testing.T) {
			w, out := identify(t, c.script, c.words...)
			if isStale(w) {
				t.Fatalf("it is stale at once: %+v", w.Provenance())
			}
			shell(t, `echo more >>"$OUT"/`+c.edited)
			if !isStale(w) {
				t.Errorf("%s of %s is not among %+v", c.edited, out, w.Provenance().Files)
			}
		})
	}
}

func TestALogIsNoInput(t *testing.T) {
	w, _ := identify(t, "touch log", "sh", "-c", `date >>"$OUT/log"`)
	shell(t, `date >>"$OUT/log"`)
	if change, err := w.Changed(t.Context()); change != "" || err != nil || isStale(w) {
		t.Errorf("got %q, %v and %+v", change, err, w.Provenance())
	}
}

func TestAVariableIsRecordedWithoutItsValue(t *testing.T) {
	t.Setenv("SOME_TOKEN", "a secret")
	w, _ := identify(t, `echo 'os.environ["SOME_TOKEN"]; "/data/$SOME_TOKEN"; "$OUT/$SOME_TOKEN"' >a.py`, "true", "{tools}/a.py")
	if recorded := fmt.Sprint(w.Provenance()); strings.Contains(recorded, "secret") {
		t.Errorf("it records %s", recorded)
	}
	t.Setenv("SOME_TOKEN", "another")
	if !isStale(w) {
		t.Error("a new value goes unseen")
	}
}

func TestARebuiltLibraryIsARebuiltProgram(t *testing.T) {
	testenv.Tool(t, "ldd")
	cc := testenv.Tool(t, "cc")
	library := func(n int) string {
		return fmt.Sprintf(`echo 'int f(void) { return %d; }' | '%s' -x c - -shared -fPIC -o "$OUT/libf.so"`, n, cc)
	}
	program := fmt.Sprintf(`echo 'int f(void); int main(void) { return f(); }' | '%s' -x c - -o tool -L. -lf -Wl,-rpath,"$OUT"`, cc)
	w, _ := identify(t, library(0)+"; "+program, "{tools}/tool")
	shell(t, library(1))
	if change, err := w.Changed(t.Context()); !strings.HasSuffix(change, "libf.so was replaced") || err != nil {
		t.Errorf("got %q, %v", change, err)
	}
}
