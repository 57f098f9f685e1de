// Package configs embeds the configs that ship with optbench, so that an
// installed program has them without a checkout.
package configs

import _ "embed" // for go:embed

// Default is the text of default.yaml.
//
//go:embed default.yaml
var Default string
