package cli

import (
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

func TestSuggestedCommandsStartTheProgramAsTheUserDid(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("go.mod", []byte("module example.com/here\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	local := &debug.BuildInfo{Path: "example.com/here/cmd/bench", Main: debug.Module{Path: "example.com/here"}}
	fetched := &debug.BuildInfo{Path: "example.com/far/bench", Main: debug.Module{Path: "example.com/far", Version: "v1.2.3", Sum: "h1:x"}}
	for _, c := range []struct {
		path  string
		build *debug.BuildInfo
		want  string
	}{
		{"optbench", local, "optbench"},
		{"./out/bench", nil, "./out/bench"},
		{"/tmp/go-build123/b001/exe/bench", local, "go run ./cmd/bench"},
		{"/cache/ab/" + strings.Repeat("ab", 32) + "-d/bench", fetched, "go run example.com/far/bench@v1.2.3"},
	} {
		if got := strings.Join(programWords(c.path, c.build), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}
