package compare

import (
	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/internal/metric"
)

// accountData is what JSON says of why a function changed. Its keys are public.
type accountData struct {
	FirstDiffers string           `json:"first_differs,omitempty"`
	GapOpens     string           `json:"gap_opens,omitempty"`
	Callee       string           `json:"from_callee,omitempty"`
	Charges      map[string]int64 `json:"charges,omitempty"` // instructions, by pass
	Steps        []blame.Step     `json:"steps,omitempty"`

	Absorbed []string `json:"absorbed,omitempty"`
	GaveUp   []string `json:"gave_up,omitempty"`
	Net      *netData `json:"net,omitempty"` // with its share of those
}

type netData struct {
	Base metric.Values `json:"base"`
	Head metric.Values `json:"head"`
}

func (f *Function) accountData() accountData {
	d := accountData{Absorbed: namesOf(f.Absorbed), GaveUp: namesOf(f.GaveUp)}
	if a := f.Account; a != nil {
		d.FirstDiffers, d.GapOpens, d.Callee, d.Steps = a.FirstDiffers, a.GapOpens, a.Callee, a.Steps
		d.Charges = map[string]int64{}
		for _, charge := range f.Charges() {
			d.Charges[charge.Pass] = charge.Instructions
		}
	}
	if len(f.Absorbed)+len(f.GaveUp) > 0 {
		d.Net = &netData{metric.Values{}, metric.Values{}}
		for _, key := range f.series.keys {
			if net, paired := f.Change(key); paired && key.Metric().Static() {
				d.Net.Base[key], d.Net.Head[key] = net.Base, net.Head
			}
		}
	}
	return d
}
