package counter

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestProfilesOfProcessesAndDumpsAddUp(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"1": "events: Ir\nfl=a.c\nfn=(below main)\n3 10\nfn=f\n4 5\n5 1\nfn=runtime.(*pageAlloc).find\n1 900\nsummary: 916\n",
		"2": "desc: Trigger: Client Request: x/0\nfn=(1) f\n3 7\ncfn=(2) g(int)\ncalls=2 9\n* 100\n+1 1\n" +
			"fn=(2)\n9 100\ncfn=(2)\ncalls=1 9\n-1 40\ndesc: Trigger: Program termination\nfn=(1)\n3 4\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, profilePrefix+name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	all, err := ReadProfiles(dir)
	if err != nil {
		t.Fatal(err)
	}
	if p := all.Of(""); p.Total != 20 || !maps.Equal(p.Own, map[string]int64{"(below main)": 10, "f": 10}) {
		t.Errorf("at the end: %+v", p)
	}
	if p := all.Of("x/0"); p.Total != 108 || p.Own["f"] != 8 || !maps.Equal(p.Called, map[string]int64{"g(int)": 100}) {
		t.Errorf("in the dump: %+v", p)
	}
	if _, err := ReadProfiles(t.TempDir()); err == nil {
		t.Error("no profile reads as a count")
	}
}
