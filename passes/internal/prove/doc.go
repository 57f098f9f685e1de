// Package prove answers questions about the values at one place in a function:
// is this index below that length, can this pointer be null, what does it equal?
//
// One walk of the dominator tree (facts.go) notes what each branch, check and
// assumption proves, and for how long. It carries an interval for every value
// (interval.go), which settles most questions at once. The rest become a linear
// inequality over the mathematical integers (linear.go), from which a search
// removes one value after another (search.go): by a fact about it, by its
// definition once that is shown not to wrap (define.go), or by cases over a
// phi, which round a loop is induction (cases.go). This is ABCD's demand-driven
// proof, with Fourier-Motzkin steps in place of paths in a graph.
//
// A question costs at most a fixed number of steps. "No" means "not proved".
package prove
