package process_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/optbench/optbench/internal/process"
	"github.com/optbench/optbench/internal/testenv"
)

func followAll(process.Exec) bool { return true }

func shellIn(dir, script string) process.Command {
	return process.Command{Words: []string{"sh", "-c", script}, Dir: dir}
}

func awaitFile(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s did not appear", path)
		}
	}
}

func TestTraceSeesEveryDepth(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	var echoes []process.Exec
	script := `mkdir sub; (cd sub && A=b sh -c '/bin/echo "x y" "" >/dev/null; :'); sh -c '/bin/echo unseen >/dev/null' private; exit 3`
	exit, err := shellIn(dir, script).Trace(t.Context(), func(exec process.Exec) bool {
		if exec.Words[0] == "/bin/echo" {
			echoes = append(echoes, exec)
		}
		return !slices.Contains(exec.Words, "private")
	})
	if err != nil || exit.Failure != "exit status 3" || len(echoes) != 1 {
		t.Fatalf("got %+v, %v and %d echoes, want exit status 3 and one", exit, err, len(echoes))
	}
	echo := echoes[0]
	if !slices.Equal(echo.Words, []string{"/bin/echo", "x y", ""}) || echo.Dir != filepath.Join(dir, "sub") || !slices.Contains(echo.Env, "A=b") {
		t.Errorf("got %q in %s, or without its variable", echo.Words, echo.Dir)
	}
}

func TestTraceLeavesSignalsAsTheyAre(t *testing.T) {
	var out strings.Builder
	command := shellIn(t.TempDir(), `
		trap 'echo caught' USR1; kill -s USR1 $$
		sh -c ': >began; kill -s STOP $$; echo second' &
		until [ -e began ]; do sleep 0.01; done
		sleep 0.2; echo first
		while kill -s CONT $! 2>/dev/null; do sleep 0.01; done
		kill -s TERM $$`)
	command.Stdout = &out
	exit, err := command.Trace(t.Context(), followAll)
	if err != nil || exit.Failure != "signal: terminated" || out.String() != "caught\nfirst\nsecond\n" {
		t.Errorf("got %+v, %v and %q", exit, err, out.String())
	}
}

func TestTraceReleasesADaemon(t *testing.T) {
	dir := t.TempDir()
	exit, err := shellIn(dir, `(until [ -e go ]; do sleep 0.01; done; : >alive) &`).Trace(t.Context(), followAll)
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "go"), nil, 0o666)); err != nil || exit.Failure != "" {
		t.Fatalf("got %+v, %v", exit, err)
	}
	awaitFile(t, filepath.Join(dir, "alive"))
}

func TestCancellingATraceEndsAllItsProcesses(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	script := `sh -c 'trap ": >ended; exit" TERM; sleep 600 & wait'; :`
	_, err := shellIn(dir, script).Trace(ctx, func(exec process.Exec) bool {
		if exec.Words[0] == "sleep" {
			cancel()
		}
		return true
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	awaitFile(t, filepath.Join(dir, "ended"))
}

func TestTraceLetsLeakSanitizerWork(t *testing.T) {
	dir := t.TempDir()
	testenv.Run(t, []byte("int main(void) { return 0; }"), testenv.Tool(t, "gcc"), "-fsanitize=address", "-xc", "-", "-o", filepath.Join(dir, "tool"))
	exit, err := shellIn(dir, "./tool && ./tool").Trace(t.Context(), followAll)
	if err != nil || exit.Failure != "" {
		t.Errorf("got %+v, %v", exit, err)
	}
}
