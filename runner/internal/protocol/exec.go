package protocol

// An Exec is a program for the worker to run, in its own folder and process group.
type Exec struct {
	Words []string `json:"words"`
	Env   []string `json:"env,omitempty"`   // added to the worker's
	Dir   string   `json:"dir,omitempty"`   // in place of the worker's
	Count bool     `json:"count,omitempty"` // its instructions, with the hardware counter

	// Paths. Without them the input is empty, and both outputs go to the log.
	Stdin  string `json:"stdin,omitempty"`
	Stdout string `json:"stdout,omitempty"`
	Stderr string `json:"stderr,omitempty"`
	Log    string `json:"log"`

	// Limited are files that may not grow beyond the size of a module.
	Limited []string `json:"limited,omitempty"`
}

// An Exit is how a program ended, and what it and the children that it waited for cost.
type Exit struct {
	Failure   string `json:"failure,omitempty"`  // such as "exit status 1"
	Overflow  bool   `json:"overflow,omitempty"` // one of [Exec.Limited] grew too large
	Alone     bool   `json:"alone,omitempty"`    // it is known to have left no process behind
	CPUNS     int64  `json:"cpu_ns"`
	PeakBytes int64  `json:"peak_bytes"`
	Executed  *int64 `json:"executed,omitempty"` // instructions
}
