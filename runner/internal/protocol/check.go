package protocol

// A Check is the behaviour checker's account of one output.
type Check struct {
	Hash    Hash   `json:"hash,omitzero"` // of the output that was checked
	Verdict string `json:"verdict"`       // "same", "differs" or "inconclusive"
	Reason  string `json:"reason,omitempty"`
	Input   string `json:"input,omitempty"` // on which it differs
	Wide    bool   `json:"wide,omitempty"`  // it may rest on other functions of the two modules

	Blocks         int64 `json:"blocks,omitempty"`
	BlocksReached  int64 `json:"blocks_reached,omitempty"`
	ExecutedBefore int64 `json:"executed_before,omitempty"`
	Executed       int64 `json:"executed,omitempty"`
}

// Difference returns the message of a miscompile.
func (c Check) Difference() string { return c.Reason + "\ninput: " + c.Input }
