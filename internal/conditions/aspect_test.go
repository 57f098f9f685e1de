package conditions

import (
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/metric"
)

const settingsText = `{"workloads": [{"name": "w"}], "pipelines": [{"name": "p", "passes": ["O2"]}, {"name": "q", "passes": ["O1"]}], "check": true}`

// The positions of the files of [specimen].
const (
	ownWorker = iota
	builtTool
	outsideOpt
	wrapper
	library
	profile
	compiler
)

func specimen() *Record {
	return &Record{
		Commit: "c1", Config: ParseConfig(settingsText), ConfigTracked: true,
		Corpus: map[string]uint64{"w": 1, "v": 2}, Definitions: map[string]string{"p": "gvn", "q": "dce"},
		Toolchain: "go1.26", WorkerRevision: "r1", Codegen: "amd64", Platform: "linux/amd64", Machines: "small", Jobs: 2,
		Provenance: Provenance{
			Tracker: File{Origin: Outside, Digest: "t", Version: "r1"},
			Files: []File{
				ownWorker:  {OwnWorker, Program, Outside, "t", "r1"},
				builtTool:  {"./build/tool", Program, Checkout, "1", ""},
				outsideOpt: {"opt", Program, Outside, "2", "22.1"},
				wrapper:    {"/opt/wrap.sh", Program, Outside, "3", ""},
				library:    {"/lib/libLLVM.so", Helper, Outside, "4", ""},
				profile:    {"/data/profile", Data, Outside, "5", ""},
				compiler:   {"cc", BuildTool, Outside, "6", ""},
			},
		},
	}
}

func rewrite(old, replacement string) func(*Record) {
	return func(r *Record) { r.Config = ParseConfig(strings.Replace(settingsText, old, replacement, 1)) }
}

func untracked(change func(*Record)) func(*Record) {
	return func(r *Record) {
		change(r)
		r.ConfigTracked = false
	}
}

func replace(file int) func(*Record) { return func(r *Record) { r.Files[file].Digest = "other" } }

func TestWhatEachPurposeMinds(t *testing.T) {
	for _, c := range []struct {
		what   string
		change func(*Record)
		want   string // resuming | merging | reuse | the trend of w/p in instructions | in code bytes | in time
	}{
		{"nothing", func(*Record) {}, "|||||"},
		{"the commit", func(r *Record) { r.Commit = "c2" }, "commit|commit|commit|||"},
		{"an edit", func(r *Record) { r.Edits = "e" }, "code|code|code|||"},
		{"an untracked file", func(r *Record) { r.Doubt = "why" }, "||state of the checkout|||"},
		{"a variable", func(r *Record) { r.Environment = "e" }, "||environment|||"},
		{"check", rewrite("true", "false"), "config|config|config|||"},
		{"how a workload is written", rewrite(`"w"`, `"w", "files": []`), "config|config||||"},
		{"a tracked pipeline", rewrite("O2", "O3"), "config|config|config|||"},
		{"an untracked pipeline", untracked(rewrite("O2", "O3")), "config|config|config|config|config|config"},
		{"another untracked pipeline", untracked(rewrite("O1", "O3")), "config|config|config|||"},
		{"a preset", func(r *Record) { r.Definitions["p"] = "sroa" }, "code|code||||"},
		{"the workload", func(r *Record) { r.Corpus["w"]++ }, "corpus|corpus|corpus|corpus|corpus|corpus"},
		{"another workload", func(r *Record) { r.Corpus["v"]++ }, "corpus|corpus|corpus|||"},
		{"the Go", func(r *Record) { r.Toolchain = "go1.27" }, "toolchain|toolchain||toolchain|toolchain|toolchain"},
		{"the code generator", func(r *Record) { r.Codegen = "llc" }, "||||codegen|"},
		{"the platform", func(r *Record) { r.Platform = "darwin/arm64" }, "||platform|||"},
		{"the machine", func(r *Record) { r.Machines = "large" }, "|||||machine"},
		{"the jobs", func(r *Record) { r.Jobs++ }, "|||||jobs"},
		{"the shards", func(r *Record) { r.Shards++ }, "|number of shards||||"},
		{"optbench, rebuilt", func(r *Record) { r.Tracker.Digest = "u" }, "code|||||"},
		{"optbench, upgraded", func(r *Record) { r.Tracker = File{Origin: Outside, Digest: "u", Version: "r2"} }, "code|code||||"},
		{"an installed worker", func(r *Record) { r.WorkerRevision = "r2" }, "|||worker|worker|worker"},
		{"a worker of the commit", func(r *Record) { r.WorkerRevision = "c1" }, "|||||"},
		{"the worker, rebuilt", replace(ownWorker), "code||programs|||"},
		{"what the build makes", replace(builtTool), "code|||||"},
		{"opt, with the same version", replace(outsideOpt), "code||programs|toolchain|toolchain|toolchain"},
		{"a script outside", replace(wrapper), "code|code|programs|toolchain|toolchain|toolchain"},
		{"a library", replace(library), "code||programs|||"},
		{"data outside", replace(profile), "||programs|||"},
		{"the build's compiler", replace(compiler), "||programs|||"},
	} {
		before, after := specimen(), specimen()
		c.change(after)
		for _, sides := range [][2]*Record{{before, after}, {after, before}} {
			var got []string
			for _, purpose := range [][]Aspect{ToResume, ToMerge, ToReuse} {
				got = append(got, sides[0].Difference(sides[1], purpose...))
			}
			for _, key := range []metric.Key{metric.Instructions, metric.CodeBytes, metric.CompileTime} {
				got = append(got, sides[0].Of("w", "p").Difference(sides[1].Of("w", "p"), ToTrend(key.Metric())...))
			}
			if joined := strings.Join(got, "|"); joined != c.want {
				t.Errorf("%s: got %s, want %s", c.what, joined, c.want)
			}
		}
	}
}

func TestAProgramThatOnlyOneSideInstalled(t *testing.T) {
	base, head := specimen(), specimen()
	base.Files[wrapper].Origin = Installed
	if base.Difference(head, Installation) == "" {
		t.Error("the head may have run the base's program")
	}
	head.Files[wrapper] = File{"/opt/wrap.sh", Program, Installed, "other", ""}
	if got := base.Difference(head, Installation, outsideFiles); got != "" {
		t.Errorf("each side installed its own, and the %s differs", got)
	}
}
