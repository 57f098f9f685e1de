package process

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFloodIsStoppedNearTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	flood := Command{Words: []string{"sh", "-c", `while :; do echo 0123456789; done >"$0"`, path}}
	exit, err := flood.Measure(FileLimit{Paths: []string{path}, Bytes: 1000})
	if err != nil || !exit.Overflow || exit.Failure == "" {
		t.Errorf("got %+v, %v", exit, err)
	}

	modest := Command{Words: []string{"sh", "-c", `echo 0123456789 >"$0"`, path}}
	exit, err = modest.Measure(FileLimit{Paths: []string{path}, Bytes: 11})
	if err != nil || exit.Overflow || exit.Failure != "" || exit.PeakBytes == 0 {
		t.Errorf("within the limit, got %+v, %v", exit, err)
	}
}

func TestAFailureKeepsBothOutputs(t *testing.T) {
	out, err := Command{Words: []string{"sh", "-c", "echo result; echo cause >&2; exit 3"}}.Output(t.Context())
	if string(out) != "result\n" || err == nil || err.Error() != "exit status 3: cause" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestFindKeepsAProgramOfTheCurrentFolderOffPATH(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("sh", nil, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{"", "."} {
		if path, err := Find(dir, "./sh"); path != "./sh" || err != nil {
			t.Errorf("in %q, got %q, %v", dir, path, err)
		}
	}
	if path, err := Find("", "./env"); err == nil {
		t.Errorf("./env is missing, but got %q", path)
	}
}
