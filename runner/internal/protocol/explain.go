package protocol

// An Explanation is one function on its way through a pipeline.
type Explanation struct {
	Stages []Stage `json:"stages"` // the input, and then each run of a pass
	Code   []byte  `json:"code,omitempty"`
	Links  []Link  `json:"links,omitempty"`
	NoCode string  `json:"no_code,omitempty"` // why there is none
}

// A Stage is a function after one run of a pass.
type Stage struct {
	Pass         string `json:"pass,omitempty"`
	Instructions int64  `json:"instructions"`
	Listing      string `json:"listing,omitempty"` // unless the pass changed nothing
}

// A Link is a field of the code that a linker would fill in.
type Link struct {
	Offset int    `json:"offset"`
	Symbol []byte `json:"symbol"`
}
