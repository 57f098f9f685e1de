// Command optbench benchmarks compiler optimisers and tracks their regressions.
package main

import "github.com/optbench/optbench/cli"

func main() { cli.Main() }
