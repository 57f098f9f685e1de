package protocol

// A Check is the behaviour checker's account of one output.
type Check struct {
	Hash    Hash   `json:"hash,omitzero"` // of the output that was checked
	Verdict string `json:"verdict"`       // "same", "differs" or "inconclusive"
	Reason  string `json:"reason,omitempty"`
	Input   string `json:"input,omitempty"`  // on which it differs
	Excuse  string `json:"excuse,omitempty"` // the rule by which a difference is inconclusive
	Wide    bool   `json:"wide,omitempty"`   // it may rest on other functions of the two modules

	Blocks         int64 `json:"blocks,omitempty"`
	BlocksReached  int64 `json:"blocks_reached,omitempty"`
	ExecutedBefore int64 `json:"executed_before,omitempty"`
	Executed       int64 `json:"executed,omitempty"`
}

// Difference returns the message of a miscompile.
func (c Check) Difference() string {
	if c.Input == "" {
		return c.Reason
	}
	return c.Reason + "\ninput: " + c.Input
}

// A Comparison is what a request to compare asks for, beside the checks of its functions.
type Comparison struct {
	Interface bool     `json:"interface,omitempty"` // compare those of the modules too
	Exports   []string `json:"exports,omitempty"`

	// What the command made before it was changed, at which the checks are aimed.
	Listings [][]byte `json:"listings,omitempty"` // like the functions
	Earlier  Module   `json:"earlier,omitzero"`
	Effort   int      `json:"effort,omitempty"`
}

// A Loss is a symbol that an output no longer offers as its input did.
type Loss struct {
	Symbol []byte `json:"symbol"`
	Reason string `json:"reason"`
}
