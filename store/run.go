package store

import "time"

// A Run says what was measured, when, with what and where.
type Run struct {
	ID       int64     // set by the store
	UID      string    // set by the store; tells runs apart across databases
	Label    string    // may be empty, and need not be unique
	Started  time.Time // now, if it is zero when the run begins
	Finished time.Time // set by the store

	Commit    Commit // zero outside a git repository
	Dirty     bool   // the working tree differed from the commit
	Config    string // the text of the config
	Toolchain string // such as "go1.26.0"
	Machine   Machine
	Worker    Worker
	Codegen   string // what made the code bytes, such as "amd64"; "none" or empty if nothing did
	Jobs      int

	ConfigTracked bool // git tracks the config, so a change to it is the work of a commit

	Workloads []Workload
	Pipelines []Pipeline
}

// A Commit is a commit of the tracked repository.
type Commit struct {
	SHA     string
	Parents []string
	Subject string
	Time    time.Time // the committer's date
}

// A Machine is where times were taken.
type Machine struct {
	Host        string
	OS, Arch    string
	CPU         string // the model's name
	Cores       int
	MemoryBytes int64
}

// Like reports whether times from the two machines belong in one trend. Host
// names do not count, since CI gives every job a new one.
func (m Machine) Like(other Machine) bool {
	return m.OS == other.OS && m.Arch == other.Arch && m.CPU == other.CPU && m.Cores == other.Cores
}

// A Worker identifies the program that ran the built-in passes.
type Worker struct {
	Hash     uint64 // of the binary
	Revision string // the commit that it was built from, if it says
	Modified bool   // it was built from a dirty tree
}

// A Workload is a named corpus.
type Workload struct {
	Name      string
	Kind      string // "go", "files" or "generate"
	Synthetic bool
	Digest    uint64 // changes whenever the corpus does; see also [Writer.SetDigest]
}

// A Pipeline is a named way to optimise.
type Pipeline struct {
	Name       string
	Command    bool     // an external command, and not built-in passes
	Definition string   // with presets expanded, or the command's words
	Steps      []string // the passes in the order written, one entry for each mention
}
