// Package passes holds the optimiser: the table of passes, the pipeline syntax
// and the one driver that runs them.
//
//	registry := passes.Builtin()
//	pipeline, err := registry.Parse("mem2reg,fixpoint(combine,cleanup)")
//	driver := passes.NewDriver(registry) // one for each goroutine
//	err = driver.Run(pipeline, f)         // or, for any pipeline, RunModule(pipeline, m, jobs)
//
// A [Registry] and a [Pipeline] never change, so goroutines may share them.
// Package pass says how to write a pass, and [Registry.With] adds it.
package passes
